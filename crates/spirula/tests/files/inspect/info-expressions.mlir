// RUN: info -
// Sizes that are computed from specialization constants, a need that comes of a scope, and descriptors by decoration.
!taps = !spirv.array<@count x f32, stride=4>
!image = !spirv.image<f32, Dim2D, NoDepth, Arrayed, SingleSampled, NeedSampler, Unknown>
spirv.module Logical Vulkan requires #spirv.vce<v1.6, [Shader, VulkanMemoryModel, TextureSampleWeightedQCOM], []> {
  spirv.SpecConstant @side spec_id(7) = 3 : i32
  "spirv.SpecConstantOp"() {sym_name = "count", opcode = "IMul", operands = [@side, 2 : i32], result_type = i32} : () -> ()
  spirv.GlobalVariable @data bind(0, 0) : !spirv.ptr<!spirv.struct<(i32 [0], !taps [4]), Block>, StorageBuffer>
  spirv.GlobalVariable @weights bind(0, 1) {weight_texture_qcom} : !spirv.ptr<!image, UniformConstant>
  spirv.func @main() "None" {
    spirv.MemoryBarrier <Device>, <AcquireRelease|UniformMemory>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  "spirv.ExecutionModeId"() {fn = @main, execution_mode = #spirv.execution_mode<LocalSizeId>, values = [@count, @side, 1 : i32]} : () -> ()
}
