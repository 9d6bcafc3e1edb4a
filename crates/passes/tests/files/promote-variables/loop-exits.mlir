// The counter is carried around the loop. The last value leaves a selection through a break, the only way out.
// PASSES: spirv-promote-variables
spirv.module Logical GLSL450 {
  spirv.func @f(%n: i32) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %i = spirv.Variable init(%one) : !spirv.ptr<i32, Function>
    %last = spirv.Variable : !spirv.ptr<i32, Function>
    %unread = spirv.Variable : !spirv.ptr<i32, Function>
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.Branch ^body
    ^body:
      %now = spirv.Load "Function" %i : i32
      spirv.Store "Function" %unread, %now : i32
      %done = spirv.SGreaterThan %now, %n : i32
      spirv.mlir.selection {
        spirv.BranchConditional %done, ^leave, ^stay
      ^leave:
        %square = spirv.IMul %now, %now : i32
        spirv.Store "Function" %last, %square : i32
        "spirv.mlir.break"() : () -> ()
      ^stay:
        spirv.mlir.merge
      }
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %now, %one : i32
      spirv.Store "Function" %i, %next : i32
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    %r = spirv.Load "Function" %last : i32
    spirv.ReturnValue %r : i32
  }
}
