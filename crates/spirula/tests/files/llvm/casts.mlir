// RUN: opt --convert-spirv-to-llvm
// Casts stand between the ops that are lowered and those that stay.
func.func private @use(si32)
func.func @mixed(%x: si32, %c: i1) -> si32 {
  %sum = spirv.IAdd %x, %x : si32
  %either = spirv.mlir.selection -> si32 {
    spirv.BranchConditional %c, ^then, ^merge(%x : si32)
  ^then:
    func.call @use(%sum) : (si32) -> ()
    spirv.Branch ^merge(%sum : si32)
  ^merge(%y: si32):
    spirv.mlir.merge %y : si32
  }
  spirv.Branch ^end(%either : si32)
^end(%z: si32):
  return %z : si32
}
spirv.func @used_before_its_definition(%x: si32) -> si32 "None" {
  spirv.Branch ^definition
^use:
  %square = spirv.IMul %sum, %sum : si32
  spirv.ReturnValue %square : si32
^definition:
  %sum = spirv.IAdd %x, %x : si32
  spirv.Branch ^use
}
