// RUN: opt -O --split-input-file
// The code after an early return moves into the other arm, and the two become a select.
spirv.module Logical GLSL450 {
  spirv.func @clamp(%x: i32) -> i32 "None" attributes {sym_visibility = "private"} {
    %zero = spirv.Constant 0 : i32
    %low = spirv.SLessThan %x, %zero : i32
    spirv.mlir.selection {
      spirv.BranchConditional %low, ^early, ^merge
    ^early:
      spirv.ReturnValue %zero : i32
    ^merge:
      spirv.mlir.merge
    }
    %square = spirv.IMul %x, %x : i32
    spirv.ReturnValue %square : i32
  }
  spirv.func @f(%x: i32) -> i32 "None" {
    %y = spirv.FunctionCall @clamp(%x) : (i32) -> i32
    spirv.ReturnValue %y : i32
  }
}

// -----
// A return from a loop breaks out of it, and a flag skips the store after it.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @out : !spirv.ptr<i32, Output>
  spirv.func @search(%n: i32) -> i32 "None" attributes {sym_visibility = "private"} {
    %one = spirv.Constant 1 : i32
    spirv.mlir.loop {
      spirv.Branch ^header(%one : i32)
    ^header(%i: i32):
      %more = spirv.ULessThan %i, %n : i32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %square = spirv.IMul %i, %i : i32
      %found = spirv.IEqual %square, %n : i32
      spirv.mlir.selection {
        spirv.BranchConditional %found, ^early, ^on
      ^early:
        spirv.ReturnValue %i : i32
      ^on:
        spirv.mlir.merge
      }
      spirv.Branch ^continue
    ^continue:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^header(%next : i32)
    ^merge:
      spirv.mlir.merge
    }
    %out = spirv.mlir.addressof @out : !spirv.ptr<i32, Output>
    spirv.Store "Output" %out, %n : i32
    spirv.ReturnValue %n : i32
  }
  spirv.func @f(%x: i32) -> i32 "None" {
    %y = spirv.FunctionCall @search(%x) : (i32) -> i32
    spirv.ReturnValue %y : i32
  }
}
