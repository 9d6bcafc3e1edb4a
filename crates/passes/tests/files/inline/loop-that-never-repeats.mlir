// The continue block that a loop of one block gains is marked if it does not branch back.
// PASSES: inline
spirv.module Logical GLSL450 {
  spirv.func @spin(%c: i1) "None" attributes {sym_visibility = "private"} {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      "spirv.mlir.continue_target"() : () -> ()
      spirv.BranchConditional %c, ^header, ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @f(%c: i1) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      "spirv.mlir.continue_target"() : () -> ()
      spirv.FunctionCall @spin(%c) : (i1) -> ()
      spirv.BranchConditional %c, ^merge, ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
