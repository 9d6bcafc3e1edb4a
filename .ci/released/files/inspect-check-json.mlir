// RUN: check --format json --target-env '#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>' -
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @data : !spirv.ptr<!spirv.struct<(i64 [0])>, StorageBuffer>
}
