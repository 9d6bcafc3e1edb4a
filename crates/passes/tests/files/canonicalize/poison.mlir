// Integer arithmetic on poison is poison. Float arithmetic is not folded.
// PASSES: canonicalize
func.func @f(%n: i32, %x: f32) -> (i32, i1, f32) {
  %bad = ub.poison : i32
  %sum = spirv.IAdd %bad, %n : i32
  %less = spirv.SLessThan %n, %sum : i32
  %worse = ub.poison : f32
  %product = spirv.FMul %worse, %x : f32
  return %sum, %less, %product : i32, i1, f32
}
