spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  "spirv.Source"() <{source_language = #spirv.source_language<GLSL>, version = 450 : i32}> : () -> ()
  "spirv.Name"() <{members = ["values"], name = "Data", target = !spirv.struct<Data, (!spirv.rtarray<f32, stride=4> [0]), Block>}> : () -> ()
  spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>
  spirv.GlobalVariable @gl_GlobalInvocationID built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
  "spirv.GlobalConstant"() <{result_type = vector<3xi32>, sym_name = "spirv_const_0", value = dense<[64, 1, 1]> : vector<3xi32>}> {built_in = "WorkgroupSize"} : () -> ()
  spirv.func @main() "None" {
    %gl_GlobalInvocationID_addr = spirv.mlir.addressof @gl_GlobalInvocationID : !spirv.ptr<vector<3xi32>, Input>
    %cst0_i32 = spirv.Constant 0 : i32
    %0 = spirv.AccessChain %gl_GlobalInvocationID_addr[%cst0_i32] : !spirv.ptr<vector<3xi32>, Input>, i32 -> !spirv.ptr<i32, Input>
    %1 = spirv.Load "Input" %0 : i32
    %data_addr = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>
    %cst0_si32 = spirv.Constant 0 : si32
    %2 = spirv.AccessChain %data_addr[%cst0_si32, %1] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<f32, stride=4> [0]), Block>, StorageBuffer>, si32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %3 = spirv.Load "StorageBuffer" %2 : f32
    %cst_f32 = spirv.Constant 0.000000e+00 : f32
    %4 = spirv.FOrdLessThan %3, %cst_f32 : f32
    spirv.mlir.selection {
      spirv.BranchConditional %4, ^bb1, ^bb2
    ^bb1:  // pred: ^bb0
      %cst_f32_0 = spirv.Constant 0.000000e+00 : f32
      spirv.Store "StorageBuffer" %2, %cst_f32_0 : f32
      spirv.Branch ^bb2
    ^bb2:  // 2 preds: ^bb0, ^bb1
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @gl_GlobalInvocationID
  spirv.ExecutionMode @main "LocalSize", 64, 1, 1
}
