// A GLSL function needs Shader before its types need anything, and a group operation needs no extension.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Float16, Groups], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: f16, %lane: i32) "None" {
    %0 = spirv.GL.Sqrt %x : f16
    %1 = spirv.GroupBroadcast <Workgroup> %0, %lane : f16, i32
    spirv.Return
  }
}
