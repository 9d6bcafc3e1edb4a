// Equal arms stay apart where invocations reconverge maximally.
// PASSES: canonicalize{region-simplify=aggressive}
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], [SPV_KHR_maximal_reconvergence]> {
  spirv.func @f(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^yes, ^no
    ^yes:
      spirv.Branch ^merge
    ^no:
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
