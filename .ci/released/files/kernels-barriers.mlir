spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  "spirv.Source"() <{source_language = #spirv.source_language<GLSL>, version = 450 : i32}> : () -> ()
  spirv.GlobalVariable @gl_LocalInvocationIndex built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.SpecConstant @spirv_spec_const_0 spec_id(0) = 1 : i32
  "spirv.OpSpecConstantComposite"() <{constituents = [@spirv_spec_const_0, 1 : i32, 1 : i32], result_type = vector<3xi32>, sym_name = "spirv_spec_const_1"}> {built_in = "WorkgroupSize"} : () -> ()
  "spirv.SpecConstantOp"() <{literals = [0 : i32], opcode = "CompositeExtract", operands = [@spirv_spec_const_1], result_type = i32, sym_name = "spirv_spec_const_2"}> : () -> ()
  spirv.GlobalVariable @sums : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>
  "spirv.Name"() <{members = ["total", "data"], name = "Data", target = !spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>}> : () -> ()
  spirv.GlobalVariable @spirv_var_0 bind(0, 0) {debug.name = ""} : !spirv.ptr<!spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>, StorageBuffer>
  spirv.GlobalVariable @gl_GlobalInvocationID built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  spirv.SpecConstant @SCALE spec_id(1) = 1 : i32
  spirv.func @main() "None" {
    %0 = spirv.Variable {debug.name = "i"} : !spirv.ptr<i32, Function>
    %1 = spirv.Variable {debug.name = "step"} : !spirv.ptr<i32, Function>
    %2 = spirv.Variable {debug.name = "before"} : !spirv.ptr<i32, Function>
    %3 = spirv.Variable : !spirv.ptr<i32, Function>
    %gl_LocalInvocationIndex_addr = spirv.mlir.addressof @gl_LocalInvocationIndex : !spirv.ptr<i32, Input>
    %4 = spirv.Load "Input" %gl_LocalInvocationIndex_addr : i32
    spirv.Store "Function" %0, %4 : i32
    %5 = spirv.Load "Function" %0 : i32
    %gl_GlobalInvocationID_addr = spirv.mlir.addressof @gl_GlobalInvocationID : !spirv.ptr<vector<3xi32>, Input>
    %cst0_i32 = spirv.Constant 0 : i32
    %6 = spirv.AccessChain %gl_GlobalInvocationID_addr[%cst0_i32] : !spirv.ptr<vector<3xi32>, Input>, i32 -> !spirv.ptr<i32, Input>
    %7 = spirv.Load "Input" %6 : i32
    %spirv_var_0_addr = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>, StorageBuffer>
    %cst1_si32 = spirv.Constant 1 : si32
    %8 = spirv.AccessChain %spirv_var_0_addr[%cst1_si32, %7] : !spirv.ptr<!spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>, StorageBuffer>, si32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %9 = spirv.Load "StorageBuffer" %8 : i32
    %10 = spirv.mlir.referenceof @SCALE : i32
    %11 = spirv.IMul %9, %10 : i32
    %sums_addr = spirv.mlir.addressof @sums : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>
    %12 = spirv.AccessChain %sums_addr[%5] : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
    spirv.Store "Workgroup" %12, %11 : i32
    %spirv_var_0_addr_0 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>, StorageBuffer>
    %cst0_si32 = spirv.Constant 0 : si32
    %13 = spirv.AccessChain %spirv_var_0_addr_0[%cst0_si32] : !spirv.ptr<!spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>, StorageBuffer>, si32 -> !spirv.ptr<i32, StorageBuffer>
    %14 = spirv.Load "Function" %0 : i32
    %sums_addr_1 = spirv.mlir.addressof @sums : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>
    %15 = spirv.AccessChain %sums_addr_1[%14] : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
    %16 = spirv.Load "Workgroup" %15 : i32
    %17 = spirv.AtomicIAdd <Device> <None> %13, %16 : !spirv.ptr<i32, StorageBuffer>
    %cst1_i32 = spirv.Constant 1 : i32
    spirv.Store "Function" %1, %cst1_i32 : i32
    spirv.mlir.loop {
      spirv.Branch ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      %24 = spirv.Load "Function" %1 : i32
      %25 = spirv.mlir.referenceof @spirv_spec_const_1 : vector<3xi32>
      %26 = spirv.CompositeExtract %25[0 : i32] : vector<3xi32>
      %27 = spirv.ULessThan %24, %26 : i32
      spirv.BranchConditional %27, ^bb3, ^bb5
    ^bb3:  // pred: ^bb2
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
      %28 = spirv.Load "Function" %0 : i32
      %29 = spirv.Load "Function" %1 : i32
      %30 = spirv.UGreaterThanEqual %28, %29 : i32
      spirv.mlir.selection {
        spirv.BranchConditional %30, ^bb1, ^bb2
      ^bb1:  // pred: ^bb0
        %40 = spirv.Load "Function" %0 : i32
        %41 = spirv.Load "Function" %1 : i32
        %42 = spirv.ISub %40, %41 : i32
        %sums_addr_9 = spirv.mlir.addressof @sums : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>
        %43 = spirv.AccessChain %sums_addr_9[%42] : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
        %44 = spirv.Load "Workgroup" %43 : i32
        spirv.Store "Function" %3, %44 : i32
        spirv.Branch ^bb3
      ^bb2:  // pred: ^bb0
        %cst0_i32_10 = spirv.Constant 0 : i32
        spirv.Store "Function" %3, %cst0_i32_10 : i32
        spirv.Branch ^bb3
      ^bb3:  // 2 preds: ^bb1, ^bb2
        spirv.mlir.merge
      }
      %31 = spirv.Load "Function" %3 : i32
      spirv.Store "Function" %2, %31 : i32
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
      %32 = spirv.Load "Function" %0 : i32
      %33 = spirv.Load "Function" %2 : i32
      %sums_addr_7 = spirv.mlir.addressof @sums : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>
      %34 = spirv.AccessChain %sums_addr_7[%32] : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
      %35 = spirv.Load "Workgroup" %34 : i32
      %36 = spirv.IAdd %35, %33 : i32
      %sums_addr_8 = spirv.mlir.addressof @sums : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>
      %37 = spirv.AccessChain %sums_addr_8[%32] : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
      spirv.Store "Workgroup" %37, %36 : i32
      spirv.Branch ^bb4
    ^bb4:  // pred: ^bb3
      %38 = spirv.Load "Function" %1 : i32
      %cst2_i32 = spirv.Constant 2 : i32
      %39 = spirv.IMul %38, %cst2_i32 : i32
      spirv.Store "Function" %1, %39 : i32
      spirv.Branch ^bb1
    ^bb5:  // pred: ^bb2
      spirv.mlir.merge
    }
    %gl_GlobalInvocationID_addr_2 = spirv.mlir.addressof @gl_GlobalInvocationID : !spirv.ptr<vector<3xi32>, Input>
    %cst0_i32_3 = spirv.Constant 0 : i32
    %18 = spirv.AccessChain %gl_GlobalInvocationID_addr_2[%cst0_i32_3] : !spirv.ptr<vector<3xi32>, Input>, i32 -> !spirv.ptr<i32, Input>
    %19 = spirv.Load "Input" %18 : i32
    %20 = spirv.Load "Function" %0 : i32
    %sums_addr_4 = spirv.mlir.addressof @sums : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>
    %21 = spirv.AccessChain %sums_addr_4[%20] : !spirv.ptr<!spirv.array<@spirv_spec_const_2 x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
    %22 = spirv.Load "Workgroup" %21 : i32
    %spirv_var_0_addr_5 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>, StorageBuffer>
    %cst1_si32_6 = spirv.Constant 1 : si32
    %23 = spirv.AccessChain %spirv_var_0_addr_5[%cst1_si32_6, %19] : !spirv.ptr<!spirv.struct<Data, (i32 [0], !spirv.rtarray<i32, stride=4> [4]), Block>, StorageBuffer>, si32, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %23, %22 : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @gl_LocalInvocationIndex, @gl_GlobalInvocationID
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
