// RUN: export -
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.SpecConstant @part = 1.0 : f32
  spirv.func @f() "None" {
    %pair = spirv.Constant [1 : i32, @part] : !spirv.array<2 x i32>
    spirv.Return
  }
}
