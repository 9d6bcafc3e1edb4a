// The product after the selection does not dominate the continue block, which an exit also reaches.
// PASSES: cse,canonicalize
spirv.func @continue(%c: i1, %x: i32, %p: !spirv.ptr<i32, Function>) "None" {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.BranchConditional %c, ^body, ^merge
  ^body:
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^skip, ^on
    ^skip:
      "spirv.mlir.continue"(%x) : (i32) -> ()
    ^on:
      spirv.mlir.merge
    }
    %a = spirv.IMul %x, %x : i32
    spirv.Store "Function" %p, %a : i32
    spirv.Branch ^next(%a : i32)
  ^next(%unused: i32):
    %b = spirv.IMul %x, %x : i32
    spirv.Store "Function" %p, %b : i32
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
