// Loading a narrow type takes only the capability to store it.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%p: !spirv.ptr<i16, StorageBuffer>) "None" {
    %x = spirv.Load "StorageBuffer" %p : i16
    spirv.Return
  }
}
