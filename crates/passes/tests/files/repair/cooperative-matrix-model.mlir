// No capability makes up for the wrong memory model.
// PASSES: spirv-repair
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.func @f(%m: !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>) "None" {
    spirv.Return
  }
}
