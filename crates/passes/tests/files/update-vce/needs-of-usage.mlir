// Needs that come of how an op is used: Linkage, VariablePointersStorageBuffer, the scope, and the atomic's width.
// PASSES: spirv-update-vce
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Shader, Linkage, VulkanMemoryModel, VulkanMemoryModelDeviceScope, VariablePointers, AtomicFloat16AddEXT, AtomicFloat32AddEXT], [SPV_KHR_vulkan_memory_model, SPV_EXT_shader_atomic_float_add, SPV_EXT_shader_atomic_float16_add]>, #spirv.resource_limits<>>} {
  spirv.func @f(%c: i1, %p: !spirv.ptr<f32, StorageBuffer>, %q: !spirv.ptr<f32, StorageBuffer>, %x: f32) "None" {
    %r = spirv.Select %c, %p, %q : i1, !spirv.ptr<f32, StorageBuffer>
    %old = spirv.EXT.AtomicFAdd <Device> <None> %r, %x : !spirv.ptr<f32, StorageBuffer>
    spirv.Return
  }
}
