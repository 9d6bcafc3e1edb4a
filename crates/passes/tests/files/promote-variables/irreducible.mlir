// Two blocks enter each other, and one that nothing reaches passes an undefined value.
// PASSES: spirv-promote-variables
spirv.module Physical64 OpenCL {
  spirv.func @f(%c: i1, %x: i32) -> i32 "None" {
    %v = spirv.Variable : !spirv.ptr<i32, Function>
    spirv.Store "Function" %v, %x : i32
    spirv.BranchConditional %c, ^a, ^b
  ^a:
    %old = spirv.Load "Function" %v : i32
    %new = spirv.IAdd %old, %x : i32
    spirv.Store "Function" %v, %new : i32
    spirv.Branch ^b
  ^b:
    spirv.BranchConditional %c, ^a, ^end
  ^lost:
    %late = spirv.Load "Function" %v : i32
    spirv.Store "Function" %v, %late : i32
    spirv.Branch ^b
  ^end:
    %r = spirv.Load "Function" %v : i32
    spirv.ReturnValue %r : i32
  }
}
