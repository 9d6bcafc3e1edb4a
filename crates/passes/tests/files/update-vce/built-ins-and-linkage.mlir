// Built-ins and linkage have needs too.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Linkage, DrawParameters], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @first built_in("BaseVertex") : !spirv.ptr<i32, Input>
  spirv.func @outside() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "outside", linkage_type = <Import>>}
}
