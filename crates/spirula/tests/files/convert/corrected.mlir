// RUN: opt --convert-index-to-spirv --convert-scf-to-spirv --reconcile-unrealized-casts
// What MLIR 22 converts wrongly; see docs/compatibility.md.
func.func @floor(%x: index, %y: index) -> index {
  %quotient = index.floordivs %x, %y
  return %quotient : index
}
func.func @may_not_run(%count: index, %start: f32) -> f32 {
  %one = arith.constant 1 : index
  %end = scf.for %i = %one to %count step %one iter_args(%x = %start) -> f32 {
    %y = arith.negf %x : f32
    scf.yield %y : f32
  }
  return %end : f32
}
func.func @low_bit(%x: index) -> index {
  %bit = arith.index_cast %x : index to i1
  %filled = arith.index_cast %bit : i1 to index
  return %filled : index
}
func.func @byte_to_float(%x: i8) -> f32 {
  %y = arith.sitofp %x : i8 to f32
  return %y : f32
}
