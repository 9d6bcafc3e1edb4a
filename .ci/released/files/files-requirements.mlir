// A type that points to itself takes a forward pointer, and so Addresses.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Addresses, Linkage], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @list : !spirv.ptr<!spirv.struct<Node, (!spirv.ptr<!spirv.struct<Node>, UniformConstant>)>, UniformConstant>
}
// -----
// The scope QueueFamily comes with the extension too.
// PASSES: spirv-update-vce
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Linkage, VulkanMemoryModel], [SPV_KHR_vulkan_memory_model]>, #spirv.resource_limits<>>} {
  spirv.func @f() "None" {
    spirv.MemoryBarrier <QueueFamily>, <AcquireRelease|UniformMemory>
    spirv.Return
  }
}
// -----
// Of the capabilities that would do, one is taken whose extension is there.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [RayTraversalPrimitiveCullingKHR, Linkage], [SPV_KHR_ray_tracing]>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @scene : !spirv.ptr<!spirv.AccelerationStructureKHR, UniformConstant>
}
// -----
// An untyped variable has the needs of its data, and the extension for those needs SPIR-V 1.4.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Linkage, UntypedPointersKHR, WorkgroupMemoryExplicitLayoutKHR, VariablePointers], [SPV_KHR_untyped_pointers, SPV_KHR_workgroup_memory_explicit_layout]>, #spirv.resource_limits<>>} {
  "spirv.UntypedVariableKHR"() <{data_type = !spirv.struct<(i32 [0]), Block>, result_type = !spirv.UntypedPointerKHR<Workgroup>, storage_class = #spirv.storage_class<Workgroup>, sym_name = "v"}> : () -> ()
  spirv.func @f() -> !spirv.UntypedPointerKHR<Workgroup> "None" {
    %v = spirv.mlir.referenceof @v : !spirv.UntypedPointerKHR<Workgroup>
    spirv.ReturnValue %v : !spirv.UntypedPointerKHR<Workgroup>
  }
}
// -----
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
// -----
// A global variable that holds a pointer, and one that is private and NonWritable.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Linkage, VariablePointersStorageBuffer], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @p : !spirv.ptr<!spirv.ptr<f32, StorageBuffer>, Private>
  spirv.GlobalVariable @c {non_writable} : !spirv.ptr<f32, Private>
}
// -----
// A type that only an execution mode names.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float16, FloatControls2], [SPV_KHR_float_controls2]>, #spirv.resource_limits<>>} {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  "spirv.ExecutionModeId"() <{execution_mode = #spirv.execution_mode<FPFastMathDefault>, fn = @main, values = [f16, 0 : i32]}> : () -> ()
}
// -----
// A gather with a bias.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Linkage, ImageGatherBiasLodAMD], [SPV_AMD_texture_gather_bias_lod]>, #spirv.resource_limits<>>} {
  spirv.func @f(%i: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %at: vector<2xf32>, %part: i32, %bias: f32) "None" {
    %r = "spirv.ImageGather"(%i, %at, %part, %bias) <{image_operands = #spirv.image_operands<Bias>}> : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, i32, f32) -> vector<4xf32>
    spirv.Return
  }
}
// -----
// An extension that is added may need a later version.
// PASSES: spirv-repair
spirv.module Logical Vulkan requires #spirv.vce<v1.0, [Shader, Linkage], []> {
}
