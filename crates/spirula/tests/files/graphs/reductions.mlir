// RUN: opt --tosa-to-spirv-tosa | export - | run -
// The results are those of the TOSA reference model; floats within their rounding.
func.func @main() -> (tensor<1x2xi1>, tensor<3x1xi1>, tensor<2x1xi16>, tensor<2x1xf32>, tensor<1x2xf32>, tensor<1x2xi32>) {
  %0 = "tosa.const"() <{values = dense<[[true, false], [false, false], [false, true]]> : tensor<3x2xi1>}> : () -> tensor<3x2xi1>
  %1 = tosa.reduce_all %0 {axis = 0 : i32} : (tensor<3x2xi1>) -> tensor<1x2xi1>
  %2 = "tosa.const"() <{values = dense<[[true, true, true], [true, false, false], [false, true, true]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %3 = tosa.reduce_any %2 {axis = 1 : i32} : (tensor<3x3xi1>) -> tensor<3x1xi1>
  %4 = "tosa.const"() <{values = dense<[[-22994, 27998, 1883], [-2533, -13425, 924]]> : tensor<2x3xi16>}> : () -> tensor<2x3xi16>
  %5 = tosa.reduce_max %4 {axis = 1 : i32} : (tensor<2x3xi16>) -> tensor<2x1xi16>
  %6 = "tosa.const"() <{values = dense<[[-2.0, 0.5, 0.5], [2.0, 1.25, 1.5]]> : tensor<2x3xbf16>}> : () -> tensor<2x3xbf16>
  %7 = tosa.reduce_min %6 {axis = 1 : i32} : (tensor<2x3xbf16>) -> tensor<2x1xbf16>
  %8 = tosa.cast %7 : (tensor<2x1xbf16>) -> tensor<2x1xf32>
  %9 = "tosa.const"() <{values = dense<[[1.5, -0.25], [1.0, -0.25], [-1.25, 1.25]]> : tensor<3x2xf32>}> : () -> tensor<3x2xf32>
  %10 = tosa.reduce_product %9 {axis = 0 : i32} : (tensor<3x2xf32>) -> tensor<1x2xf32>
  %11 = "tosa.const"() <{values = dense<[[197, 695], [-156, -861]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %12 = tosa.reduce_sum %11 {axis = 0 : i32} : (tensor<2x2xi32>) -> tensor<1x2xi32>
  return %1, %3, %5, %8, %10, %12 : tensor<1x2xi1>, tensor<3x1xi1>, tensor<2x1xi16>, tensor<2x1xf32>, tensor<1x2xf32>, tensor<1x2xi32>
}
