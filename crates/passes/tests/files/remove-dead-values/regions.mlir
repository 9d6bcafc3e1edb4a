// A counter that only feeds itself goes.
// PASSES: remove-dead-values
spirv.func @f(%a: i32, %c: i1) -> i32 "None" {
  %r = spirv.mlir.selection -> i32 {
    %d = spirv.IMul %a, %a : i32
    %e = spirv.ISub %a, %a : i32
    spirv.BranchConditional %c, ^t, ^m(%a : i32)
  ^t:
    spirv.Branch ^m(%d : i32)
  ^m(%z: i32):
    spirv.mlir.merge %z : i32
  }
  spirv.mlir.loop {
    spirv.Branch ^h(%a : i32)
  ^h(%i: i32):
    spirv.BranchConditional %c, ^c, ^m
  ^c:
    %n = spirv.IAdd %i, %a : i32
    spirv.Branch ^h(%n : i32)
  ^m:
    spirv.mlir.merge
  }
  spirv.ReturnValue %a : i32
}
