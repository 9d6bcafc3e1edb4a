// RUN: opt -O --split-input-file
// Three turns are smaller than the loop.
spirv.func @cube(%x: f32) -> f32 "None" {
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  %three = spirv.Constant 3 : i32
  %unit = spirv.Constant 1.0 : f32
  %result = spirv.mlir.loop -> f32 {
    spirv.Branch ^header(%zero, %unit : i32, f32)
  ^header(%i: i32, %power: f32):
    %more = spirv.SLessThan %i, %three : i32
    spirv.BranchConditional %more, ^body, ^merge
  ^body:
    %next_power = spirv.FMul %power, %x : f32
    %next = spirv.IAdd %i, %one : i32
    spirv.Branch ^header(%next, %next_power : i32, f32)
  ^merge:
    spirv.mlir.merge %power : f32
  }
  spirv.ReturnValue %result : f32
}

// -----
// The step is 1 in every turn, the square moves out, and the sum that nothing reads goes.
spirv.func @count(%n: i32) -> i32 "None" {
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  %result = spirv.mlir.loop -> i32 {
    spirv.Branch ^header(%zero, %one, %zero : i32, i32, i32)
  ^header(%i: i32, %step: i32, %sum: i32):
    %square = spirv.IMul %n, %n : i32
    %more = spirv.SLessThan %i, %square : i32
    spirv.BranchConditional %more, ^body, ^merge
  ^body:
    %next = spirv.IAdd %i, %step : i32
    %next_step = spirv.IMul %step, %step : i32
    %next_sum = spirv.IAdd %sum, %i : i32
    spirv.Branch ^header(%next, %next_step, %next_sum : i32, i32, i32)
  ^merge:
    spirv.mlir.merge %i : i32
  }
  spirv.ReturnValue %result : i32
}
