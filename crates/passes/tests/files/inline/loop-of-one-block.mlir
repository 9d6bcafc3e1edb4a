// A loop of one block that takes in a construct gets a continue block.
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
      spirv.BranchConditional %c, ^header, ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
