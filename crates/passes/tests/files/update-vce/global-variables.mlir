// A global variable that holds a pointer, and one that is private and NonWritable.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Linkage, VariablePointersStorageBuffer], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @p : !spirv.ptr<!spirv.ptr<f32, StorageBuffer>, Private>
  spirv.GlobalVariable @c {non_writable} : !spirv.ptr<f32, Private>
}
