// RUN: opt --mlir-version 24
// The tosa dialect follows the flag too.
func.func @f(%a: tensor<1x4x4x1xf32>, %z: tensor<1xf32>, %b: tensor<1x1x1x1xf32>, %s: !tosa.shape<4>, %o: !tosa.shape<2>, %i: tensor<4xi32>, %m: tensor<1xi32>, %sh: tensor<1xi8>, %r: tensor<1x4x4xf32>) {
 %0 = "tosa.conv2d"(%a,%b,%z,%z,%z) {acc_type = f32, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, dilation = array<i64: 1,1>, local_bound = true, z} : (tensor<1x4x4x1xf32>,tensor<1x1x1x1xf32>,tensor<1xf32>,tensor<1xf32>,tensor<1xf32>) -> tensor<1x4x4x1xf32>
 %1 = "tosa.clamp"(%a) {min_val = 0.0 : f32, max_val = 1.0 : f32} : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
 %2 = "tosa.const"() {values = dense<1> : tensor<1xi8>} : () -> tensor<1xi8>
 %3 = "tosa.const_shape"() {values = dense<1> : tensor<1xindex>} : () -> !tosa.shape<1>
 %4 = "tosa.rescale"(%i,%m,%sh,%m,%m) {scale32 = true, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<4xi32>,tensor<1xi32>,tensor<1xi8>,tensor<1xi32>,tensor<1xi32>) -> tensor<4xi32>
 %5 = "tosa.cast"(%i) : (tensor<4xi32>) -> tensor<4xf32>
 %6 = "tosa.maximum"(%z,%z) {nan_mode = #tosa.nan_mode<IGNORE>} : (tensor<1xf32>,tensor<1xf32>) -> tensor<1xf32>
 %7 = "tosa.custom"(%z) {operator_name="a", domain_name="b", implementation_attrs="c"} : (tensor<1xf32>) -> tensor<1xf32>
 %8:2 = "tosa.fft2d"(%r,%r) {inverse = false, local_bound = false} : (tensor<1x4x4xf32>,tensor<1x4x4xf32>) -> (tensor<1x4x4xf32>,tensor<1x4x4xf32>)
 return
}
