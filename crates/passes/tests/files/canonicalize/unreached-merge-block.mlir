// A continue block and a merge block stay though nothing reaches them.
// PASSES: canonicalize
spirv.func @unreached() "None" {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Return
  ^lost:
    spirv.Branch ^next
  ^next:
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge
  }
  spirv.Unreachable
}
