// A dead end is inlined into a loop's body, and not into its continue block. An export is never erased.
// PASSES: inline,symbol-dce
spirv.module Logical GLSL450 {
  spirv.func @exported() "None" attributes {sym_visibility = "private", linkage_attributes = #spirv.linkage_attributes<linkage_name = "e", linkage_type = <Export>>} {
    spirv.Return
  }
  spirv.func @assume(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^merge, ^never
    ^never:
      spirv.Unreachable
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @f(%c: i1) "None" {
    spirv.FunctionCall @exported() : () -> ()
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^body, ^merge
    ^body:
      spirv.FunctionCall @assume(%c) : (i1) -> ()
      spirv.Branch ^continue
    ^continue:
      spirv.FunctionCall @assume(%c) : (i1) -> ()
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
