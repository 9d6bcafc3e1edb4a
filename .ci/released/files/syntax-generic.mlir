// RUN: opt --mlir-print-op-generic
// No two values share a name in generic form, and the last function is numbered first.
spirv.func @first(%on: i1, %x: i32) "None" {
  %c = spirv.Constant 1 : i32
  spirv.BranchConditional %on, ^a(%c : i32), ^b
^a(%y: i32):
  spirv.Switch %y : i32, [default: ^b, 7: ^a(%x : i32)]
^b:
  spirv.Return
}
spirv.func @second(%x: f32) -> f32 "Const" attributes {tag} {
  %0 = spirv.FNegate %x : f32
  spirv.ReturnValue %0 : f32
}
