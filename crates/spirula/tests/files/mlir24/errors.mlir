// RUN: opt --split-input-file --mlir-version 24
// A custom form is held to MLIR 24's rules, which are narrower than the instruction's.
func.func @f(%n: i32) {
  %0 = spirv.GL.Trunc %n : i32
  return
}
// -----
spirv.module Logical GLSL450 {
  spirv.SpecConstant @n = 1 : i32
  spirv.func @f() "None" { spirv.Return }
  spirv.ExecutionModeId @f "LocalSize" @n
}
// -----
func.func @f(%x: !spirv.arm.tensor<4xf32>) {
  %0 = spirv.Tosa.Cos %x : !spirv.arm.tensor<4xf32> -> !spirv.arm.tensor<4xf32>
  return
}
// -----
spirv.ARM.Graph @g(%x: !spirv.arm.tensor<4xf32>) -> !spirv.arm.tensor<5xf32> {
  %0 = spirv.Tosa.Cos %x : !spirv.arm.tensor<4xf32> -> !spirv.arm.tensor<5xf32>
  spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<5xf32>
}
// -----
func.func private @f() attributes {spirv.loop_control = 1}
