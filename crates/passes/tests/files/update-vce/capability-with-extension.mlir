// Of the capabilities that would do, one is taken whose extension is there.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [RayTraversalPrimitiveCullingKHR, Linkage], [SPV_KHR_ray_tracing]>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @scene : !spirv.ptr<!spirv.AccelerationStructureKHR, UniformConstant>
}
