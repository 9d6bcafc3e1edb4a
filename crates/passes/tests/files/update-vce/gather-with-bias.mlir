// A gather with a bias.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Linkage, ImageGatherBiasLodAMD], [SPV_AMD_texture_gather_bias_lod]>, #spirv.resource_limits<>>} {
  spirv.func @f(%i: !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, %at: vector<2xf32>, %part: i32, %bias: f32) "None" {
    %r = "spirv.ImageGather"(%i, %at, %part, %bias) <{image_operands = #spirv.image_operands<Bias>}> : (!spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>, vector<2xf32>, i32, f32) -> vector<4xf32>
    spirv.Return
  }
}
