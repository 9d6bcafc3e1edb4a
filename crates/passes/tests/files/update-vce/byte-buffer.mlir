// Computing with bytes does not allow a buffer of them.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Int8], []>, #spirv.resource_limits<>>
} {
  spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(i8 [0]), Block>, StorageBuffer>
}
