// A variable is set anew in each round, and the first half of a split continue block stays the target.
// PASSES: inline
spirv.module Logical GLSL450 {
  spirv.func @count() "None" attributes {sym_visibility = "private"} {
    %start = spirv.Constant 5 : i32
    %v = spirv.Variable init(%start) : !spirv.ptr<i32, Function>
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
  spirv.func @main(%c: i1) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^body, ^next
    ^body:
      spirv.BranchConditional %c, ^merge, ^next
    ^next:
      spirv.FunctionCall @count() : () -> ()
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
