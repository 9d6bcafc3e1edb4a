// RUN: opt --tosa-to-spirv-tosa --split-input-file
// Rank 0, quantized types, a dead op, a size that is left open, and results that are an input or come twice.
!q = !quant.uniform<i8:f32, 0.5:-3>
func.func @plumbing(%x: tensor<2x3x!q>, %unused: tensor<f16>) -> (tensor<i32>, tensor<i32>, tensor<2x3x!q>) {
  %dead = tosa.abs %unused : (tensor<f16>) -> tensor<f16>
  %shape = tosa.const_shape {values = dense<-1> : tensor<1xindex>} : () -> !tosa.shape<1>
  %flat = tosa.reshape %x, %shape : (tensor<2x3x!q>, !tosa.shape<1>) -> tensor<6x!q>
  %best = tosa.argmax %flat {axis = 0 : i32} : (tensor<6x!q>) -> tensor<i32>
  return %best, %best, %x : tensor<i32>, tensor<i32>, tensor<2x3x!q>
}
// -----
// No instruction can list so long a row.
func.func @long(%x: tensor<70001xi32>) -> tensor<70001xi32> {
  %c = "tosa.const"() <{values = dense<7> : tensor<70001xi32>}> : () -> tensor<70001xi32>
  %0 = tosa.add %x, %c : (tensor<70001xi32>, tensor<70001xi32>) -> tensor<70001xi32>
  return %0 : tensor<70001xi32>
}
// -----
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  %0 = tosa.abs %x : (tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
// -----
func.func @unsigned(%x: tensor<2xui8>) -> tensor<2xi32> {
  %0 = tosa.cast %x : (tensor<2xui8>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
// -----
func.func @custom(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = tosa.custom %x {domain_name = "a", implementation_attrs = "", operator_name = "b"} : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
