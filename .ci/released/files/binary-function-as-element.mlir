// RUN: export -
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.func @part() "None" {
    spirv.Return
  }
  spirv.func @f() "None" {
    %pair = spirv.Constant [1 : i32, @part] : !spirv.array<2 x i32>
    spirv.Return
  }
}
