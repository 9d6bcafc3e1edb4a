// RUN: check --target-env vulkan1.0 -
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, GroupNonUniform, Linkage], []> {
  spirv.func @main(%x: f64) "None" {
    %0 = spirv.GroupNonUniformElect <Subgroup> : i1
    spirv.FunctionCall @absent() : () -> ()
    spirv.FunctionCall @gone() : () -> ()
    spirv.Return
  }
}
