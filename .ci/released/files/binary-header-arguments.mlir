// RUN: export - | import -
// The block that holds a header's branch is a part of the header, so its argument is what the header passes.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%c: i1) "None" {
    "spirv.SelectionMerge"(%c)[^branch, ^merge] <{selection_control = #spirv.selection_control<None>}> : (i1) -> ()
  ^branch(%passed: i1):
    spirv.BranchConditional %passed, ^then, ^merge
  ^then:
    spirv.Branch ^merge
  ^merge:
    spirv.Return
  }
}
