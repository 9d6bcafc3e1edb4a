// Reversed bounds make no clamp.
// PASSES: spirv-canonicalize-gl
spirv.func @reversed(%x: f32) -> f32 "None" {
  %low = spirv.Constant -1.0 : f32
  %high = spirv.Constant -2.0 : f32
  %above = spirv.FOrdLessThan %low, %x : f32
  %raised = spirv.Select %above, %x, %low : i1, f32
  %below = spirv.FOrdLessThan %raised, %high : f32
  %result = spirv.Select %below, %raised, %high : i1, f32
  spirv.ReturnValue %result : f32
}
