// A choice between two buffers takes VariablePointers.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Linkage, VariablePointers], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @a : !spirv.ptr<!spirv.struct<(f32 [0]), Block>, StorageBuffer>
  spirv.GlobalVariable @b : !spirv.ptr<!spirv.struct<(f32 [0]), Block>, StorageBuffer>
  spirv.func @f(%c: i1) "None" {
    %a = spirv.mlir.addressof @a : !spirv.ptr<!spirv.struct<(f32 [0]), Block>, StorageBuffer>
    %b = spirv.mlir.addressof @b : !spirv.ptr<!spirv.struct<(f32 [0]), Block>, StorageBuffer>
    %p = spirv.Select %c, %a, %b : i1, !spirv.ptr<!spirv.struct<(f32 [0]), Block>, StorageBuffer>
    spirv.Return
  }
}
