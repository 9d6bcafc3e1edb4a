spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformBallot, GroupNonUniformShuffle], []> {
  "spirv.Source"() <{source_language = #spirv.source_language<GLSL>, version = 450 : i32}> : () -> ()
  "spirv.SourceExtension"() <{extension = "GL_KHR_shader_subgroup_arithmetic"}> : () -> ()
  "spirv.SourceExtension"() <{extension = "GL_KHR_shader_subgroup_ballot"}> : () -> ()
  "spirv.SourceExtension"() <{extension = "GL_KHR_shader_subgroup_basic"}> : () -> ()
  "spirv.SourceExtension"() <{extension = "GL_KHR_shader_subgroup_shuffle"}> : () -> ()
  spirv.GlobalVariable @gl_SubgroupInvocationID built_in("SubgroupLocalInvocationId") {relaxed_precision} : !spirv.ptr<i32, Input>
  "spirv.Name"() <{members = ["data"], name = "Data", target = !spirv.struct<Data, (!spirv.rtarray<vector<4xi32>, stride=16> [0]), Block>}> : () -> ()
  spirv.GlobalVariable @spirv_var_0 bind(0, 0) {debug.name = ""} : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<vector<4xi32>, stride=16> [0]), Block>, StorageBuffer>
  "spirv.GlobalConstant"() <{result_type = vector<3xi32>, sym_name = "spirv_const_0", value = dense<[16, 1, 1]> : vector<3xi32>}> {built_in = "WorkgroupSize"} : () -> ()
  spirv.func @main() "None" {
    %0 = spirv.Variable {debug.name = "i"} : !spirv.ptr<i32, Function>
    %1 = spirv.Variable {debug.name = "mirrored"} : !spirv.ptr<i32, Function>
    %gl_SubgroupInvocationID_addr = spirv.mlir.addressof @gl_SubgroupInvocationID : !spirv.ptr<i32, Input>
    %2 = spirv.Load "Input" %gl_SubgroupInvocationID_addr {relaxed_precision} : i32
    spirv.Store "Function" %0, %2 : i32
    %3 = spirv.Load "Function" %0 : i32
    %4 = spirv.Load "Function" %0 : i32
    %5 = spirv.IMul %3, %4 : i32
    %6 = spirv.Load "Function" %0 : i32
    %cst15_i32 = spirv.Constant 15 : i32
    %7 = spirv.ISub %cst15_i32, %6 : i32
    %8 = spirv.GroupNonUniformShuffle <Subgroup> %5, %7 : i32, i32
    spirv.Store "Function" %1, %8 : i32
    %9 = spirv.Load "Function" %0 : i32
    %cst3_i32 = spirv.Constant 3 : i32
    %10 = spirv.UMod %9, %cst3_i32 : i32
    %cst0_i32 = spirv.Constant 0 : i32
    %11 = spirv.INotEqual %10, %cst0_i32 : i32
    spirv.mlir.selection {
      spirv.BranchConditional %11, ^bb1, ^bb2
    ^bb1:  // pred: ^bb0
      %12 = spirv.Load "Function" %0 : i32
      %13 = spirv.Load "Function" %0 : i32
      %14 = spirv.GroupNonUniformIAdd <Subgroup> <ExclusiveScan> %13 : i32 -> i32
      %15 = spirv.Load "Function" %0 : i32
      %16 = "spirv.GroupNonUniformBroadcastFirst"(%15) <{execution = #spirv.scope<Subgroup>}> : (i32) -> i32
      %17 = spirv.Load "Function" %0 : i32
      %cst8_i32 = spirv.Constant 8 : i32
      %18 = spirv.ULessThan %17, %cst8_i32 : i32
      %19 = spirv.GroupNonUniformBallot <Subgroup> %18 : vector<4xi32>
      %20 = spirv.CompositeExtract %19[0 : i32] : vector<4xi32>
      %21 = spirv.Load "Function" %1 : i32
      %22 = spirv.CompositeConstruct %14, %16, %20, %21 : (i32, i32, i32, i32) -> vector<4xi32>
      %spirv_var_0_addr = spirv.mlir.addressof @spirv_var_0 : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<vector<4xi32>, stride=16> [0]), Block>, StorageBuffer>
      %cst0_si32 = spirv.Constant 0 : si32
      %23 = spirv.AccessChain %spirv_var_0_addr[%cst0_si32, %12] : !spirv.ptr<!spirv.struct<Data, (!spirv.rtarray<vector<4xi32>, stride=16> [0]), Block>, StorageBuffer>, si32, i32 -> !spirv.ptr<vector<4xi32>, StorageBuffer>
      spirv.Store "StorageBuffer" %23, %22 : vector<4xi32>
      spirv.Branch ^bb2
    ^bb2:  // 2 preds: ^bb0, ^bb1
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @gl_SubgroupInvocationID
  spirv.ExecutionMode @main "LocalSize", 16, 1, 1
}
