// RUN: opt --split-input-file
// Each error is on the line where MLIR reports it.
func.func @f() {
  %0 = spirv.Constant 0.5 : i32
  return
}
// -----
@f() {
}
// -----
func.func @f() {
  %0 = spirv.Variable : !spirv.ptr<f32, Function
  return
}
// -----
func.func @f() {
  return
$
