spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  "spirv.Source"() <{source_language = #spirv.source_language<GLSL>, version = 450 : i32}> : () -> ()
  spirv.GlobalVariable @gl_GlobalInvocationID built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  "spirv.Name"() <{members = ["data"], name = "Data", target = !spirv.struct<Data, (!spirv.rtarray<i32, stride=4> [0]), Block>}> : () -> ()
  spirv.GlobalVariable @spirv_var_0 bind(0, 0) {debug.name = ""} : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
  "spirv.GlobalConstant"() <{result_type = vector<3xi32>, sym_name = "spirv_const_0", value = dense<[20, 1, 1]> : vector<3xi32>}> {built_in = "WorkgroupSize"} : () -> ()
  spirv.func @main() "None" {
    %0 = spirv.Variable {debug.name = "i"} : !spirv.ptr<i32, Function>
    %1 = spirv.Variable {debug.name = "seen"} : !spirv.ptr<!spirv.array<4 x i32>, Function>
    %2 = spirv.Variable {debug.name = "k"} : !spirv.ptr<i32, Function>
    %3 = spirv.Variable {debug.name = "param"} : !spirv.ptr<i32, Function>
    %gl_GlobalInvocationID_addr = spirv.mlir.addressof @gl_GlobalInvocationID : !spirv.ptr<vector<3xi32>, Input>
    %cst0_i32 = spirv.Constant 0 : i32
    %4 = spirv.AccessChain %gl_GlobalInvocationID_addr[%cst0_i32] : !spirv.ptr<vector<3xi32>, Input>, i32 -> !spirv.ptr<i32, Input>
    %5 = spirv.Load "Input" %4 : i32
    spirv.Store "Function" %0, %5 : i32
    %cst = spirv.Constant [0 : i32, 0 : i32, 0 : i32, 0 : i32] : !spirv.array<4 x i32>
    spirv.Store "Function" %1, %cst : !spirv.array<4 x i32>
    %cst0_i32_0 = spirv.Constant 0 : i32
    spirv.Store "Function" %2, %cst0_i32_0 : i32
    spirv.mlir.loop {
      spirv.Branch ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      %22 = spirv.Load "Function" %2 : i32
      %23 = spirv.Load "Function" %0 : i32
      %cst7_i32 = spirv.Constant 7 : i32
      %24 = spirv.UMod %23, %cst7_i32 : i32
      %25 = spirv.ULessThan %22, %24 : i32
      spirv.BranchConditional %25, ^bb3, ^bb5
    ^bb3:  // pred: ^bb2
      %26 = spirv.Load "Function" %2 : i32
      spirv.mlir.selection {
        spirv.Switch %26 : i32, [
          default: ^bb1,
          1: ^bb2,
          2: ^bb3
        ]
      ^bb1:  // 2 preds: ^bb0, ^bb3
        %29 = spirv.Load "Function" %0 : i32
        %30 = spirv.Load "Function" %2 : i32
        %31 = spirv.IAdd %29, %30 : i32
        %cst4_i32_3 = spirv.Constant 4 : i32
        %32 = spirv.UMod %31, %cst4_i32_3 : i32
        %33 = spirv.Load "Function" %0 : i32
        %spirv_var_0_addr_4 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
        %cst0_si32_5 = spirv.Constant 0 : si32
        %34 = spirv.AccessChain %spirv_var_0_addr_4[%cst0_si32_5, %33] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>, si32, i32 -> !spirv.ptr<i32, StorageBuffer>
        %35 = spirv.Load "StorageBuffer" %34 : i32
        %36 = spirv.Load "Function" %2 : i32
        %37 = spirv.IAdd %35, %36 : i32
        spirv.Store "Function" %3, %37 : i32
        %38 = spirv.FunctionCall @"steps(u1;"(%3) : (!spirv.ptr<i32, Function>) -> i32
        %39 = spirv.AccessChain %1[%32] : !spirv.ptr<!spirv.array<4 x i32>, Function>, i32 -> !spirv.ptr<i32, Function>
        %40 = spirv.Load "Function" %39 : i32
        %41 = spirv.IAdd %40, %38 : i32
        %42 = spirv.AccessChain %1[%32] : !spirv.ptr<!spirv.array<4 x i32>, Function>, i32 -> !spirv.ptr<i32, Function>
        spirv.Store "Function" %42, %41 : i32
        spirv.Branch ^bb4
      ^bb2:  // pred: ^bb0
        "spirv.mlir.continue"() : () -> ()
      ^bb3:  // pred: ^bb0
        %cst0_si32_6 = spirv.Constant 0 : si32
        %43 = spirv.AccessChain %1[%cst0_si32_6] : !spirv.ptr<!spirv.array<4 x i32>, Function>, si32 -> !spirv.ptr<i32, Function>
        %44 = spirv.Load "Function" %43 : i32
        %cst100_i32 = spirv.Constant 100 : i32
        %45 = spirv.IAdd %44, %cst100_i32 : i32
        %cst0_si32_7 = spirv.Constant 0 : si32
        %46 = spirv.AccessChain %1[%cst0_si32_7] : !spirv.ptr<!spirv.array<4 x i32>, Function>, si32 -> !spirv.ptr<i32, Function>
        spirv.Store "Function" %46, %45 : i32
        spirv.Branch ^bb1
      ^bb4:  // pred: ^bb1
        spirv.mlir.merge
      }
      spirv.Branch ^bb4
    ^bb4:  // pred: ^bb3
      %27 = spirv.Load "Function" %2 : i32
      %cst1_si32_2 = spirv.Constant 1 : si32
      %28 = "spirv.OpIAdd"(%27, %cst1_si32_2) : (i32, si32) -> i32
      spirv.Store "Function" %2, %28 : i32
      spirv.Branch ^bb1
    ^bb5:  // pred: ^bb2
      spirv.mlir.merge
    }
    %6 = spirv.Load "Function" %0 : i32
    %cst0_si32 = spirv.Constant 0 : si32
    %7 = spirv.AccessChain %1[%cst0_si32] : !spirv.ptr<!spirv.array<4 x i32>, Function>, si32 -> !spirv.ptr<i32, Function>
    %8 = spirv.Load "Function" %7 : i32
    %cst1_si32 = spirv.Constant 1 : si32
    %9 = spirv.AccessChain %1[%cst1_si32] : !spirv.ptr<!spirv.array<4 x i32>, Function>, si32 -> !spirv.ptr<i32, Function>
    %10 = spirv.Load "Function" %9 : i32
    %cst2_i32 = spirv.Constant 2 : i32
    %11 = spirv.IMul %cst2_i32, %10 : i32
    %12 = spirv.IAdd %8, %11 : i32
    %cst2_si32 = spirv.Constant 2 : si32
    %13 = spirv.AccessChain %1[%cst2_si32] : !spirv.ptr<!spirv.array<4 x i32>, Function>, si32 -> !spirv.ptr<i32, Function>
    %14 = spirv.Load "Function" %13 : i32
    %cst3_i32 = spirv.Constant 3 : i32
    %15 = spirv.IMul %cst3_i32, %14 : i32
    %16 = spirv.IAdd %12, %15 : i32
    %cst3_si32 = spirv.Constant 3 : si32
    %17 = spirv.AccessChain %1[%cst3_si32] : !spirv.ptr<!spirv.array<4 x i32>, Function>, si32 -> !spirv.ptr<i32, Function>
    %18 = spirv.Load "Function" %17 : i32
    %cst4_i32 = spirv.Constant 4 : i32
    %19 = spirv.IMul %cst4_i32, %18 : i32
    %20 = spirv.IAdd %16, %19 : i32
    %spirv_var_0_addr = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>
    %cst0_si32_1 = spirv.Constant 0 : si32
    %21 = spirv.AccessChain %spirv_var_0_addr[%cst0_si32_1, %6] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<i32, stride=4> [0]), Block>, StorageBuffer>, si32, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %21, %20 : i32
    spirv.Return
  }
  spirv.func @"steps(u1;"(%arg0: !spirv.ptr<i32, Function> {debug.name = "n"}) -> i32 "None" {
    %0 = spirv.Variable {debug.name = "count"} : !spirv.ptr<i32, Function>
    %1 = spirv.Variable : !spirv.ptr<i32, Function>
    %cst0_i32 = spirv.Constant 0 : i32
    spirv.Store "Function" %0, %cst0_i32 : i32
    spirv.mlir.loop {
      spirv.Branch ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb3
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      %2 = spirv.Load "Function" %arg0 : i32
      %cst1_i32 = spirv.Constant 1 : i32
      %3 = spirv.ULessThanEqual %2, %cst1_i32 : i32
      spirv.mlir.selection {
        spirv.BranchConditional %3, ^bb1, ^bb2
      ^bb1:  // pred: ^bb0
        %10 = spirv.Load "Function" %0 : i32
        spirv.ReturnValue %10 : i32
      ^bb2:  // pred: ^bb0
        spirv.mlir.merge
      }
      %4 = spirv.Load "Function" %arg0 : i32
      %cst2_i32 = spirv.Constant 2 : i32
      %5 = spirv.UMod %4, %cst2_i32 : i32
      %cst0_i32_0 = spirv.Constant 0 : i32
      %6 = spirv.IEqual %5, %cst0_i32_0 : i32
      spirv.mlir.selection {
        spirv.BranchConditional %6, ^bb1, ^bb2
      ^bb1:  // pred: ^bb0
        %10 = spirv.Load "Function" %arg0 : i32
        %cst2_i32_1 = spirv.Constant 2 : i32
        %11 = spirv.UDiv %10, %cst2_i32_1 : i32
        spirv.Store "Function" %1, %11 : i32
        spirv.Branch ^bb3
      ^bb2:  // pred: ^bb0
        %12 = spirv.Load "Function" %arg0 : i32
        %cst3_i32 = spirv.Constant 3 : i32
        %13 = spirv.IMul %cst3_i32, %12 : i32
        %cst1_i32_2 = spirv.Constant 1 : i32
        %14 = spirv.IAdd %13, %cst1_i32_2 : i32
        spirv.Store "Function" %1, %14 : i32
        spirv.Branch ^bb3
      ^bb3:  // 2 preds: ^bb1, ^bb2
        spirv.mlir.merge
      }
      %7 = spirv.Load "Function" %1 : i32
      spirv.Store "Function" %arg0, %7 : i32
      spirv.Branch ^bb3
    ^bb3:  // pred: ^bb2
      %8 = spirv.Load "Function" %0 : i32
      %cst1_si32 = spirv.Constant 1 : si32
      %9 = "spirv.OpIAdd"(%8, %cst1_si32) : (i32, si32) -> i32
      spirv.Store "Function" %0, %9 : i32
      spirv.Branch ^bb1
    ^bb4:  // no predecessors
      spirv.mlir.merge
    }
    spirv.Unreachable
  }
  spirv.EntryPoint "GLCompute" @main, @gl_GlobalInvocationID
  spirv.ExecutionMode @main "LocalSize", 20, 1, 1
}
