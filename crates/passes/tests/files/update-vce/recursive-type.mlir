// A type that points to itself takes a forward pointer, and so Addresses.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Addresses, Linkage], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @list : !spirv.ptr<!spirv.struct<Node, (!spirv.ptr<!spirv.struct<Node>, UniformConstant>)>, UniformConstant>
}
