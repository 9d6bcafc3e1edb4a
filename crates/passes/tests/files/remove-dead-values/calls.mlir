// A private function loses its unused parameter, and a block its unused argument. A load stays.
// PASSES: remove-dead-values
spirv.module Logical GLSL450 {
spirv.GlobalVariable @g : !spirv.ptr<i32, Private>
spirv.func @p(%a: i32, %b: i32) -> i32 "None" attributes {sym_visibility = "private"} {
  %0 = spirv.IAdd %a, %a : i32
  spirv.ReturnValue %0 : i32
}
spirv.func @q(%a: i32, %b: i32) -> i32 "None" attributes {sym_visibility = "private"} {
  %0 = spirv.IAdd %a, %a : i32
  spirv.ReturnValue %0 : i32
}
spirv.func @f(%a: i32, %c: i1, %p: !spirv.ptr<i32, Function>) -> i32 "None" {
  %k = spirv.Constant 1 : i32
  %g = spirv.mlir.addressof @g : !spirv.ptr<i32, Private>
  %v = spirv.Variable : !spirv.ptr<i32, Function>
  %l = spirv.Load "Function" %p : i32
  %0 = spirv.FunctionCall @p(%a, %k) : (i32, i32) -> i32
  %s = spirv.IMul %a, %a : i32
  spirv.BranchConditional %c, ^a(%s, %a : i32, i32), ^a(%a, %0 : i32, i32)
^a(%x: i32, %y: i32):
  spirv.ReturnValue %y : i32
}
}
