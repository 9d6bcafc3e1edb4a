// Bounds make no clamp if they fold to reversed ones, or if one is NaN.
// PASSES: spirv-canonicalize-gl
spirv.module Logical GLSL450 {
  spirv.func @folded(%x: i32) -> i32 "None" {
    %high = spirv.Constant 2 : i32
    %low = spirv.IAdd %high, %high : i32
    %above = spirv.SLessThan %low, %x : i32
    %raised = spirv.Select %above, %x, %low : i1, i32
    %below = spirv.SLessThan %raised, %high : i32
    %result = spirv.Select %below, %raised, %high : i1, i32
    spirv.ReturnValue %result : i32
  }
  spirv.func @in_order(%x: i32) -> i32 "None" {
    %low = spirv.Constant 2 : i32
    %high = spirv.IAdd %low, %low : i32
    %above = spirv.SLessThan %low, %x : i32
    %raised = spirv.Select %above, %x, %low : i1, i32
    %below = spirv.SLessThan %raised, %high : i32
    %result = spirv.Select %below, %raised, %high : i1, i32
    spirv.ReturnValue %result : i32
  }
  spirv.func @nan(%x: f32) -> f32 "None" {
    %low = spirv.Constant 0xFFC00000 : f32
    %high = spirv.Constant 1.0 : f32
    %above = spirv.FOrdLessThan %low, %x : f32
    %raised = spirv.Select %above, %x, %low : i1, f32
    %below = spirv.FOrdLessThan %raised, %high : f32
    %result = spirv.Select %below, %raised, %high : i1, f32
    spirv.ReturnValue %result : f32
  }
}
