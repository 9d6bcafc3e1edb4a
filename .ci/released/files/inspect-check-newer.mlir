// RUN: check -
// The scope comes with its capability, and an extension that the grammar lacks may bring any capability outside the
// core. The type of an array's length is needed like any other.
spirv.module Logical Vulkan requires #spirv.vce<v1.3, [Shader, VulkanMemoryModel, SplitBarrierINTEL],
    [SPV_KHR_vulkan_memory_model, "SPV_EXT_split_barrier"]> {
  spirv.GlobalVariable @list : !spirv.ptr<!spirv.array<(2 : i16) x f32>, Private>
  spirv.func @f() "None" {
    spirv.MemoryBarrier <QueueFamily>, <AcquireRelease|UniformMemory>
    spirv.Return
  }
}
