// The scope QueueFamily comes with the extension too.
// PASSES: spirv-update-vce
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Linkage, VulkanMemoryModel], [SPV_KHR_vulkan_memory_model]>, #spirv.resource_limits<>>} {
  spirv.func @f() "None" {
    spirv.MemoryBarrier <QueueFamily>, <AcquireRelease|UniformMemory>
    spirv.Return
  }
}
