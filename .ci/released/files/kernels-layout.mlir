spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  "spirv.Source"() <{source_language = #spirv.source_language<GLSL>, version = 450 : i32}> : () -> ()
  "spirv.Name"() <{members = ["matrix", "padded"], name = "Data", target = !spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>}> : () -> ()
  spirv.GlobalVariable @spirv_var_0 bind(0, 0) {debug.name = ""} : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>
  "spirv.GlobalConstant"() <{result_type = vector<3xi32>, sym_name = "spirv_const_0", value = dense<1> : vector<3xi32>}> {built_in = "WorkgroupSize"} : () -> ()
  spirv.func @main() "None" {
    %0 = spirv.Variable {debug.name = "product"} : !spirv.ptr<vector<3xf32>, Function>
    %1 = spirv.Variable {debug.name = "i"} : !spirv.ptr<si32, Function>
    %spirv_var_0_addr = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>
    %cst0_si32 = spirv.Constant 0 : si32
    %2 = spirv.AccessChain %spirv_var_0_addr[%cst0_si32] : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>, si32 -> !spirv.ptr<!spirv.matrix<2 x vector<3xf32>>, StorageBuffer>
    %3 = spirv.Load "StorageBuffer" %2 : !spirv.matrix<2 x vector<3xf32>>
    %cst_vec_2xf32 = spirv.Constant dense<[1.000000e+00, 1.000000e+01]> : vector<2xf32>
    %4 = spirv.MatrixTimesVector %3, %cst_vec_2xf32 : !spirv.matrix<2 x vector<3xf32>>, vector<2xf32> -> vector<3xf32>
    spirv.Store "Function" %0, %4 : vector<3xf32>
    %cst0_si32_0 = spirv.Constant 0 : si32
    spirv.Store "Function" %1, %cst0_si32_0 : si32
    spirv.mlir.loop {
      spirv.Branch ^bb1
    ^bb1:  // 2 preds: ^bb0, ^bb4
      spirv.Branch ^bb2
    ^bb2:  // pred: ^bb1
      %5 = spirv.Load "Function" %1 : si32
      %cst3_si32 = spirv.Constant 3 : si32
      %6 = spirv.SLessThan %5, %cst3_si32 : si32
      spirv.BranchConditional %6, ^bb3, ^bb5
    ^bb3:  // pred: ^bb2
      %7 = spirv.Load "Function" %1 : si32
      %8 = spirv.Load "Function" %1 : si32
      %9 = spirv.AccessChain %0[%8] : !spirv.ptr<vector<3xf32>, Function>, si32 -> !spirv.ptr<f32, Function>
      %10 = spirv.Load "Function" %9 : f32
      %11 = spirv.Load "Function" %1 : si32
      %spirv_var_0_addr_1 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>
      %cst0_si32_2 = spirv.Constant 0 : si32
      %cst1_si32 = spirv.Constant 1 : si32
      %12 = spirv.AccessChain %spirv_var_0_addr_1[%cst0_si32_2, %cst1_si32, %11] : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>, si32, si32, si32 -> !spirv.ptr<f32, StorageBuffer>
      %13 = spirv.Load "StorageBuffer" %12 : f32
      %spirv_var_0_addr_3 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>
      %14 = "spirv.ArrayLength"(%spirv_var_0_addr_3) <{array_member = 1 : i32}> : (!spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>) -> i32
      %15 = spirv.Bitcast %14 : i32 to si32
      %16 = spirv.ConvertSToF %15 : si32 to f32
      %17 = spirv.FMul %13, %16 : f32
      %18 = spirv.FAdd %10, %17 : f32
      %spirv_var_0_addr_4 = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>
      %cst1_si32_5 = spirv.Constant 1 : si32
      %19 = spirv.AccessChain %spirv_var_0_addr_4[%cst1_si32_5, %7] : !spirv.ptr<!spirv.struct<Data, (!spirv.matrix<2 x vector<3xf32>> [0, RowMajor, MatrixStride=16], !spirv.rtarray<f32, stride=16> [48]), Block>, StorageBuffer>, si32, si32 -> !spirv.ptr<f32, StorageBuffer>
      spirv.Store "StorageBuffer" %19, %18 : f32
      spirv.Branch ^bb4
    ^bb4:  // pred: ^bb3
      %20 = spirv.Load "Function" %1 : si32
      %cst1_si32_6 = spirv.Constant 1 : si32
      %21 = spirv.IAdd %20, %cst1_si32_6 : si32
      spirv.Store "Function" %1, %21 : si32
      spirv.Branch ^bb1
    ^bb5:  // pred: ^bb2
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
}
