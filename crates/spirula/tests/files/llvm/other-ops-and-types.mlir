// RUN: opt --allow-unregistered-dialect --verify-roundtrip
"builtin.module"() ({
  "llvm.mlir.global"() <{addr_space = 0 : i32, global_type = !llvm.struct<"node", (i32, ptr)>, linkage = #llvm.linkage<external>, sym_name = "g", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  }) : () -> ()
  "llvm.mlir.alias"() <{alias_type = i32, linkage = #llvm.linkage<external>, sym_name = "other", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
    %5 = "llvm.mlir.addressof"() <{global_name = @g}> : () -> !llvm.ptr
    "llvm.return"(%5) : (!llvm.ptr) -> ()
  }) : () -> ()
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, frame_pointer = #llvm.framePointerKind<all>, function_type = !llvm.func<i32 (ptr, vector<[2]xi32>, array<2 x struct<"node", (i32, ptr)>>)>, linkage = #llvm.linkage<external>, sym_name = "f", target_cpu = "x", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%arg0: !llvm.ptr, %arg1: vector<[2]xi32>, %arg2: !llvm.array<2 x struct<"node", (i32, ptr)>>):
    %0 = "llvm.extractvalue"(%arg2) <{position = array<i64: 1, 0>}> : (!llvm.array<2 x struct<"node", (i32, ptr)>>) -> i32
    %1 = "llvm.getelementptr"(%arg0) <{elem_type = !llvm.struct<"node", (i32, ptr)>, noWrapFlags = 0 : i32, rawConstantIndices = array<i32: 0, 1>}> : (!llvm.ptr) -> !llvm.ptr
    %2 = "llvm.icmp"(%arg1, %arg1) <{predicate = 0 : i64}> : (vector<[2]xi32>, vector<[2]xi32>) -> vector<[2]xi1>
    %3 = "llvm.mlir.addressof"() <{global_name = @other}> : () -> !llvm.ptr
    %4 = "llvm.intr.bswap"(%0) : (i32) -> i32
    "llvm.fence"() <{ordering = 7 : i64}> : () -> ()
    "llvm.return"(%4) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
