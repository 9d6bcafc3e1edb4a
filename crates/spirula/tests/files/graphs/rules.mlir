// RUN: check -
// Each op breaks one of TOSA's rules.
func.func @main(%f: tensor<2x3xf32>, %g: tensor<2x4xf32>, %b: tensor<2x3xi8>, %image: tensor<1x5x5x3xf32>,
                %w: tensor<4x3x3x2xf32>, %bias: tensor<4xf32>, %m: tensor<1x2x3xf32>, %i: tensor<1xi32>, %s: tensor<1xi8>) -> tensor<2x3xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %one = "tosa.const"() <{values = dense<1.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %ones = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>
  %size = tosa.const_shape {values = dense<[1, 3]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %0 = tosa.add %f, %g : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<2x3xf32>
  %1 = tosa.add %b, %b : (tensor<2x3xi8>, tensor<2x3xi8>) -> tensor<2x3xi8>
  %2 = tosa.exp %f : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %3 = tosa.conv2d %image, %w, %bias, %zero, %zero pad([0, 0, 0, 0]) stride([1, 1]) dilation([1, 1]) acc_type(f32) : (tensor<1x5x5x3xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x3x3x4xf32>
  %4 = tosa.max_pool2d %image kernel([2, 2]) stride([2, 2]) pad([0, 0, 0, 0]) : (tensor<1x5x5x3xf32>) -> tensor<1x2x2x3xf32>
  %5 = tosa.matmul %m, %m, %zero, %zero : (tensor<1x2x3xf32>, tensor<1x2x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x3xf32>
  %6 = tosa.negate %f, %one, %zero : (tensor<2x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x3xf32>
  %7 = tosa.slice %f, %ones, %size : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3xf32>
  %8 = tosa.transpose %f perms([1, 1]) : (tensor<2x3xf32>) -> tensor<3x3xf32>
  %9 = tosa.reduce_sum %f axis(2) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %10 = tosa.clamp %b min_val(3 : i8) max_val(-2 : i8) : (tensor<2x3xi8>) -> tensor<2x3xi8>
  %11 = tosa.concat %f, %g axis(0) : (tensor<2x3xf32>, tensor<2x4xf32>) -> tensor<4x3xf32>
  %12 = tosa.rescale %b, %i, %s, %s, %s scale32(true) rounding_mode<SINGLE_ROUND> per_channel(true) input_unsigned(false) output_unsigned(false) : (tensor<2x3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x3xi8>
  return %0 : tensor<2x3xf32>
}

// The same rule holds in SPIR-V.
spirv.module Logical Vulkan {
  spirv.ARM.Graph @twin(%f: !spirv.arm.tensor<2x3xf32>, %g: !spirv.arm.tensor<2x4xf32>) -> !spirv.arm.tensor<2x3xf32> {
    %0 = "spirv.Tosa.Add"(%f, %g) : (!spirv.arm.tensor<2x3xf32>, !spirv.arm.tensor<2x4xf32>) -> !spirv.arm.tensor<2x3xf32>
    spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<2x3xf32>
  }
}
