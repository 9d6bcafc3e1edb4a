// RUN: opt --tosa-to-spirv-tosa | export - | run -
// The results are those of the TOSA reference model; floats within their rounding.
func.func @main() -> (tensor<2x3xf32>, tensor<4x4xf32>, tensor<2x2xi1>, tensor<2x3xf32>, tensor<1x2xi32>, tensor<3x6xi1>, tensor<3x2xf32>, tensor<1x3x2xf32>, tensor<2x3x1xf32>) {
  %0 = "tosa.const"() <{values = dense<[[0.0, 1.25, -0.75]]> : tensor<1x3xf8E5M2>}> : () -> tensor<1x3xf8E5M2>
  %1 = "tosa.const"() <{values = dense<[[-1.75, 0.25, -0.5]]> : tensor<1x3xf8E5M2>}> : () -> tensor<1x3xf8E5M2>
  %2 = tosa.concat %0, %1 {axis = 0 : i32} : (tensor<1x3xf8E5M2>, tensor<1x3xf8E5M2>) -> tensor<2x3xf8E5M2>
  %3 = tosa.cast %2 : (tensor<2x3xf8E5M2>) -> tensor<2x3xf32>
  %4 = "tosa.const"() <{values = dense<[[-1.5, 0.25, 0.25], [1.75, 0.25, 0.25], [1.0, -0.5, -0.75]]> : tensor<3x3xbf16>}> : () -> tensor<3x3xbf16>
  %5 = tosa.const_shape {values = dense<[0, 1, 1, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %6 = "tosa.const"() <{values = dense<-0.75> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  %7 = tosa.pad %4, %5, %6 : (tensor<3x3xbf16>, !tosa.shape<4>, tensor<1xbf16>) -> tensor<4x4xbf16>
  %8 = tosa.cast %7 : (tensor<4x4xbf16>) -> tensor<4x4xf32>
  %9 = "tosa.const"() <{values = dense<[[true, true], [false, false]]> : tensor<2x2xi1>}> : () -> tensor<2x2xi1>
  %10 = tosa.const_shape {values = dense<[2, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %11 = tosa.reshape %9, %10 : (tensor<2x2xi1>, !tosa.shape<2>) -> tensor<2x2xi1>
  %12 = "tosa.const"() <{values = dense<[[-1.0, -1.75, -1.5], [0.25, 1.0, -1.5]]> : tensor<2x3xf8E4M3FN>}> : () -> tensor<2x3xf8E4M3FN>
  %13 = tosa.reverse %12 {axis = 1 : i32} : (tensor<2x3xf8E4M3FN>) -> tensor<2x3xf8E4M3FN>
  %14 = tosa.cast %13 : (tensor<2x3xf8E4M3FN>) -> tensor<2x3xf32>
  %15 = "tosa.const"() <{values = dense<[[1598878890, 2091281828], [-1676902890, -453151062]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %16 = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %17 = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %18 = tosa.slice %15, %16, %17 : (tensor<2x2xi32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xi32>
  %19 = "tosa.const"() <{values = dense<[[false, true, true], [false, false, false], [false, true, false]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %20 = tosa.tile %19, %17 : (tensor<3x3xi1>, !tosa.shape<2>) -> tensor<3x6xi1>
  %21 = "tosa.const"() <{values = dense<[[0.75, -1.0, -2.0], [-0.25, -1.0, -0.25]]> : tensor<2x3xf8E5M2>}> : () -> tensor<2x3xf8E5M2>
  %22 = tosa.transpose %21 {perms = array<i32: 1, 0>} : (tensor<2x3xf8E5M2>) -> tensor<3x2xf8E5M2>
  %23 = tosa.cast %22 : (tensor<3x2xf8E5M2>) -> tensor<3x2xf32>
  %24 = "tosa.const"() <{values = dense<[[1, 2, 0]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
  %25 = "tosa.const"() <{values = dense<[[[0.0, -0.75], [1.0, 1.0], [-1.5, -1.75]]]> : tensor<1x3x2xf32>}> : () -> tensor<1x3x2xf32>
  %26 = tosa.gather %25, %24 : (tensor<1x3x2xf32>, tensor<1x3xi32>) -> tensor<1x3x2xf32>
  %27 = "tosa.const"() <{values = dense<[[0, 1], [0, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %28 = "tosa.const"() <{values = dense<[[[0.25], [-0.5], [1.25]], [[-0.25], [1.0], [1.0]]]> : tensor<2x3x1xf8E4M3FN>}> : () -> tensor<2x3x1xf8E4M3FN>
  %29 = "tosa.const"() <{values = dense<[[[-1.0], [0.0]], [[-1.25], [0.75]]]> : tensor<2x2x1xf8E4M3FN>}> : () -> tensor<2x2x1xf8E4M3FN>
  %30 = tosa.scatter %28, %27, %29 : (tensor<2x3x1xf8E4M3FN>, tensor<2x2xi32>, tensor<2x2x1xf8E4M3FN>) -> tensor<2x3x1xf8E4M3FN>
  %31 = tosa.cast %30 : (tensor<2x3x1xf8E4M3FN>) -> tensor<2x3x1xf32>
  return %3, %8, %11, %14, %18, %20, %23, %26, %31 : tensor<2x3xf32>, tensor<4x4xf32>, tensor<2x2xi1>, tensor<2x3xf32>, tensor<1x2xi32>, tensor<3x6xi1>, tensor<3x2xf32>, tensor<1x3x2xf32>, tensor<2x3x1xf32>
}
