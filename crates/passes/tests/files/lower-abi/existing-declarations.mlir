// The module's own version decides the interface, a taken name gives way, the argument's uses follow its layout,
// and what is declared already is not declared again.
// PASSES: spirv-lower-abi-attrs
!buffer = !spirv.ptr<!spirv.struct<(f32, !spirv.rtarray<vector<3xf32>>)>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Kernel, Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @k_arg_0 : !spirv.ptr<i32, Private>
  spirv.func @k(%b: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    %one = spirv.Constant 1 : i32
    %p = spirv.AccessChain %b[%one] : !buffer, i32 -> !spirv.ptr<!spirv.rtarray<vector<3xf32>>, StorageBuffer>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
}
