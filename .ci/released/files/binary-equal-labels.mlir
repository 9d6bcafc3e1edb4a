// RUN: export - | import -
// SPIR-V 1.6 forbids one label twice. A header keeps its choice, and any other branch loses it.
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.func @f(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^merge, ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.BranchConditional %c, ^end, ^end
  ^end:
    spirv.Return
  }
}
