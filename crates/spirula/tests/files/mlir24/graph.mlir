// RUN: opt --mlir-version 24 --verify-roundtrip
// The settings of a TOSA instruction stand before its operands.
!in = !spirv.arm.tensor<1x4x4x2xf32>
!out = !spirv.arm.tensor<1x2x2x2xf32>
spirv.ARM.Graph @g(%x: !in) -> !out {
  %0 = spirv.Tosa.MaxPool2D kernel = [2, 2], stride = [2, 2], pad = [0, 0, 0, 0], nan_mode = <Ignore>, %x : !in -> !out
  %1 = spirv.ExperimentalML.Call opcode = 3, %0 : (!out) -> !out
  spirv.ARM.GraphOutputs %1 : !out
}
