// RUN: opt --tosa-to-spirv-tosa | export - | run -
// The results are those of the TOSA reference model; floats within their rounding.
func.func @main() -> (tensor<2x3xf16>, tensor<2x2xf16>, tensor<3x2xf32>, tensor<2x2xf16>, tensor<3x2xf16>, tensor<3x3xf16>, tensor<2x2xf32>, tensor<2x3xf16>, tensor<3x2xf16>, tensor<1x2x4xf32>, tensor<1x2x4xf16>, tensor<1x2x3xf32>, tensor<1x2x3xf16>) {
  %0 = "tosa.const"() <{values = dense<[[0.0, 1.5, 0.0], [-1.25, -1.5, 0.0]]> : tensor<2x3xf16>}> : () -> tensor<2x3xf16>
  %1 = tosa.erf %0 : (tensor<2x3xf16>) -> tensor<2x3xf16>
  %2 = "tosa.const"() <{values = dense<[[-1.5, 1.25], [-1.75, 0.5]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %3 = tosa.sigmoid %2 : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %4 = tosa.cast %3 : (tensor<2x2xf32>) -> tensor<2x2xf16>
  %5 = "tosa.const"() <{values = dense<[[-1.5, -1.75], [0.0, 1.0], [-1.75, 2.0]]> : tensor<3x2xbf16>}> : () -> tensor<3x2xbf16>
  %6 = tosa.tanh %5 : (tensor<3x2xbf16>) -> tensor<3x2xbf16>
  %7 = tosa.cast %6 : (tensor<3x2xbf16>) -> tensor<3x2xf32>
  %8 = "tosa.const"() <{values = dense<[[1.5, 1.5], [-1.0, 1.25]]> : tensor<2x2xf16>}> : () -> tensor<2x2xf16>
  %9 = tosa.cos %8 : (tensor<2x2xf16>) -> tensor<2x2xf16>
  %10 = "tosa.const"() <{values = dense<[[-1.5, -1.75], [0.5, 1.0], [-1.75, -0.5]]> : tensor<3x2xf16>}> : () -> tensor<3x2xf16>
  %11 = tosa.exp %10 : (tensor<3x2xf16>) -> tensor<3x2xf16>
  %12 = "tosa.const"() <{values = dense<[[1.25, 0.75, 0.5], [0.75, 0.75, -0.25], [1.0, 0.75, 1.25]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %13 = tosa.sin %12 : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %14 = tosa.cast %13 : (tensor<3x3xf32>) -> tensor<3x3xf16>
  %15 = "tosa.const"() <{values = dense<[[2.25, 0.75], [4.75, 2.25]]> : tensor<2x2xbf16>}> : () -> tensor<2x2xbf16>
  %16 = tosa.log %15 : (tensor<2x2xbf16>) -> tensor<2x2xbf16>
  %17 = tosa.cast %16 : (tensor<2x2xbf16>) -> tensor<2x2xf32>
  %18 = "tosa.const"() <{values = dense<[[7.75, 4.0, 8.75], [6.75, 2.75, 6.75]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %19 = tosa.rsqrt %18 : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %20 = tosa.cast %19 : (tensor<2x3xf32>) -> tensor<2x3xf16>
  %21 = "tosa.const"() <{values = dense<[[0.75, 3.0], [0.25, 1.0], [2.5, 2.5]]> : tensor<3x2xf16>}> : () -> tensor<3x2xf16>
  %22 = "tosa.const"() <{values = dense<[[1.75, 0.0], [1.5, 1.25], [0.0, -1.0]]> : tensor<3x2xf16>}> : () -> tensor<3x2xf16>
  %23 = tosa.pow %21, %22 : (tensor<3x2xf16>, tensor<3x2xf16>) -> tensor<3x2xf16>
  %24 = "tosa.const"() <{values = dense<[[[-0.25, -0.25, -0.25, 1.25], [1.75, 0.25, -0.5, -0.5]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %25 = "tosa.const"() <{values = dense<[[[1.0, -0.25, 0.75, 0.5], [-1.0, 1.0, -1.75, 1.25]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %26:2 = tosa.fft2d %24, %25 {inverse = false} : (tensor<1x2x4xf32>, tensor<1x2x4xf32>) -> (tensor<1x2x4xf32>, tensor<1x2x4xf32>)
  %27 = tosa.cast %26#1 : (tensor<1x2x4xf32>) -> tensor<1x2x4xf16>
  %28 = "tosa.const"() <{values = dense<[[[1.0, 2.0, -1.75, 1.0], [1.0, 0.0, 0.75, -1.0]]]> : tensor<1x2x4xf32>}> : () -> tensor<1x2x4xf32>
  %29:2 = tosa.rfft2d %28 : (tensor<1x2x4xf32>) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
  %30 = tosa.cast %29#1 : (tensor<1x2x3xf32>) -> tensor<1x2x3xf16>
  return %1, %4, %7, %9, %11, %14, %17, %20, %23, %26#0, %27, %29#0, %30 : tensor<2x3xf16>, tensor<2x2xf16>, tensor<3x2xf32>, tensor<2x2xf16>, tensor<3x2xf16>, tensor<3x3xf16>, tensor<2x2xf32>, tensor<2x3xf16>, tensor<3x2xf16>, tensor<1x2x4xf32>, tensor<1x2x4xf16>, tensor<1x2x3xf32>, tensor<1x2x3xf16>
}
