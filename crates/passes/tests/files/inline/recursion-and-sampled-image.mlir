// Recursion stays, and a sampled image is made again in the block that uses it.
// PASSES: inline
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.module Logical GLSL450 {
  spirv.func @ping() "None" {
    spirv.FunctionCall @pong() : () -> ()
    spirv.Return
  }
  spirv.func @pong() "None" {
    spirv.FunctionCall @ping() : () -> ()
    spirv.Return
  }
  spirv.func @split() "None" attributes {sym_visibility = "private"} {
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
  spirv.func @main(%image: !image, %sampler: !spirv.Sampler, %at: vector<2xf32>) "None" {
    %both = "spirv.SampledImage"(%image, %sampler) : (!image, !spirv.Sampler) -> !spirv.sampled_image<!image>
    spirv.FunctionCall @split() : () -> ()
    %texel = spirv.ImageSampleImplicitLod %both, %at : !spirv.sampled_image<!image>, vector<2xf32> -> vector<4xf32>
    spirv.Return
  }
}
