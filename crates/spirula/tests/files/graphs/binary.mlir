// RUN: opt --tosa-to-spirv-tosa | export - | run -
// The results are those of the TOSA reference model; floats within their rounding.
func.func @main() -> (tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xi16>, tensor<3x3xi16>, tensor<2x2xi32>, tensor<2x2xi16>, tensor<3x3xi32>, tensor<3x3xi1>, tensor<2x3xi32>, tensor<3x2xi8>, tensor<3x3xi1>, tensor<2x3xi1>, tensor<3x3xf32>, tensor<2x2xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x2xf32>, tensor<2x2xi1>, tensor<3x3xi1>, tensor<3x2xi1>) {
  %0 = "tosa.const"() <{values = dense<[[-0.5, 0.75], [-1.0, 0.25], [0.5, 0.25]]> : tensor<3x2xf32>}> : () -> tensor<3x2xf32>
  %1 = tosa.clamp %0 {min_val = -0.5 : f32, max_val = 1.0 : f32} : (tensor<3x2xf32>) -> tensor<3x2xf32>
  %2 = "tosa.const"() <{values = dense<[[-0.75, 0.75], [1.75, 1.25], [1.0, -1.75]]> : tensor<3x2xbf16>}> : () -> tensor<3x2xbf16>
  %3 = "tosa.const"() <{values = dense<[[-2.0], [-0.75], [-0.25]]> : tensor<3x1xbf16>}> : () -> tensor<3x1xbf16>
  %4 = tosa.add %3, %2 : (tensor<3x1xbf16>, tensor<3x2xbf16>) -> tensor<3x2xbf16>
  %5 = tosa.cast %4 : (tensor<3x2xbf16>) -> tensor<3x2xf32>
  %6 = "tosa.const"() <{values = dense<[[-5031, -11660], [23704, 19363], [4956, -896]]> : tensor<3x2xi16>}> : () -> tensor<3x2xi16>
  %7 = "tosa.const"() <{values = dense<[[13, 8], [2, 13], [5, 9]]> : tensor<3x2xi16>}> : () -> tensor<3x2xi16>
  %8 = tosa.arithmetic_right_shift %6, %7 {round = false} : (tensor<3x2xi16>, tensor<3x2xi16>) -> tensor<3x2xi16>
  %9 = "tosa.const"() <{values = dense<[[-4271, 17029, -8116], [-17053, -30299, 10113], [3002, -30429, -30519]]> : tensor<3x3xi16>}> : () -> tensor<3x3xi16>
  %10 = "tosa.const"() <{values = dense<[[24969, -28110, 23349], [-8780, 24098, 12859], [-6921, -138, -18252]]> : tensor<3x3xi16>}> : () -> tensor<3x3xi16>
  %11 = tosa.bitwise_and %10, %9 : (tensor<3x3xi16>, tensor<3x3xi16>) -> tensor<3x3xi16>
  %12 = "tosa.const"() <{values = dense<[[4, -3], [1, -4]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %13 = "tosa.const"() <{values = dense<[[1, -2], [-5, -5]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %14 = tosa.bitwise_or %13, %12 : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  %15 = "tosa.const"() <{values = dense<[[31924, -2415], [13342, -21593]]> : tensor<2x2xi16>}> : () -> tensor<2x2xi16>
  %16 = "tosa.const"() <{values = dense<[[-3056, -14212], [13761, -9840]]> : tensor<2x2xi16>}> : () -> tensor<2x2xi16>
  %17 = tosa.bitwise_xor %15, %16 : (tensor<2x2xi16>, tensor<2x2xi16>) -> tensor<2x2xi16>
  %18 = "tosa.const"() <{values = dense<[[296452238, 1211451833, 703535682], [-387501774, 1219626338, 1797612758], [-348718503, -1252221159, -1749639130]]> : tensor<3x3xi32>}> : () -> tensor<3x3xi32>
  %19 = "tosa.const"() <{values = dense<[[-28], [-83], [-53]]> : tensor<3x1xi32>}> : () -> tensor<3x1xi32>
  %20 = tosa.intdiv %18, %19 : (tensor<3x3xi32>, tensor<3x1xi32>) -> tensor<3x3xi32>
  %21 = "tosa.const"() <{values = dense<[[false, true, true], [true, false, true], [true, true, true]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %22 = "tosa.const"() <{values = dense<[[true, false, true]]> : tensor<1x3xi1>}> : () -> tensor<1x3xi1>
  %23 = tosa.logical_and %22, %21 : (tensor<1x3xi1>, tensor<3x3xi1>) -> tensor<3x3xi1>
  %24 = "tosa.const"() <{values = dense<[[-1543130652, -1252057578, -735509730], [-1797355644, -34512445, -143972402]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %25 = "tosa.const"() <{values = dense<[[14, 11, 19]]> : tensor<1x3xi32>}> : () -> tensor<1x3xi32>
  %26 = tosa.logical_left_shift %24, %25 : (tensor<2x3xi32>, tensor<1x3xi32>) -> tensor<2x3xi32>
  %27 = "tosa.const"() <{values = dense<[[15, 93], [-92, 61], [-92, -83]]> : tensor<3x2xi8>}> : () -> tensor<3x2xi8>
  %28 = "tosa.const"() <{values = dense<[[6, 3]]> : tensor<1x2xi8>}> : () -> tensor<1x2xi8>
  %29 = tosa.logical_right_shift %27, %28 : (tensor<3x2xi8>, tensor<1x2xi8>) -> tensor<3x2xi8>
  %30 = "tosa.const"() <{values = dense<[[true, true, false], [true, false, false], [true, true, false]]> : tensor<3x3xi1>}> : () -> tensor<3x3xi1>
  %31 = "tosa.const"() <{values = dense<[[false, true, false]]> : tensor<1x3xi1>}> : () -> tensor<1x3xi1>
  %32 = tosa.logical_or %30, %31 : (tensor<3x3xi1>, tensor<1x3xi1>) -> tensor<3x3xi1>
  %33 = "tosa.const"() <{values = dense<[[false, true, true], [false, false, false]]> : tensor<2x3xi1>}> : () -> tensor<2x3xi1>
  %34 = "tosa.const"() <{values = dense<[[true, true, true]]> : tensor<1x3xi1>}> : () -> tensor<1x3xi1>
  %35 = tosa.logical_xor %33, %34 : (tensor<2x3xi1>, tensor<1x3xi1>) -> tensor<2x3xi1>
  %36 = "tosa.const"() <{values = dense<[[-0.75, -1.75, 1.25], [1.5, -0.25, 1.0], [1.25, -0.5, 0.75]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %37 = "tosa.const"() <{values = dense<[[1.5], [-0.5], [-0.25]]> : tensor<3x1xf32>}> : () -> tensor<3x1xf32>
  %38 = tosa.maximum %37, %36 : (tensor<3x1xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  %39 = "tosa.const"() <{values = dense<[[1.75, 0.25], [-1.75, 1.25]]> : tensor<2x2xbf16>}> : () -> tensor<2x2xbf16>
  %40 = "tosa.const"() <{values = dense<[[1.25, 0.75]]> : tensor<1x2xbf16>}> : () -> tensor<1x2xbf16>
  %41 = tosa.minimum %40, %39 : (tensor<1x2xbf16>, tensor<2x2xbf16>) -> tensor<2x2xbf16>
  %42 = tosa.cast %41 : (tensor<2x2xbf16>) -> tensor<2x2xf32>
  %43 = "tosa.const"() <{values = dense<[[851, 25879, 9236], [-3326, -13512, -20623]]> : tensor<2x3xi16>}> : () -> tensor<2x3xi16>
  %44 = "tosa.const"() <{values = dense<[[4763], [2222]]> : tensor<2x1xi16>}> : () -> tensor<2x1xi16>
  %45 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %46 = tosa.mul %43, %44, %45 : (tensor<2x3xi16>, tensor<2x1xi16>, tensor<1xi8>) -> tensor<2x3xi32>
  %47 = "tosa.const"() <{values = dense<[[-4, 3, 3], [2, -5, 2]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %48 = "tosa.const"() <{values = dense<[[-4], [-2]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %49 = tosa.sub %48, %47 : (tensor<2x1xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %50 = "tosa.const"() <{values = dense<[[false, false], [true, true]]> : tensor<2x2xi1>}> : () -> tensor<2x2xi1>
  %51 = "tosa.const"() <{values = dense<[[-0.5, -1.25], [1.0, -1.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %52 = "tosa.const"() <{values = dense<[[-1.25, 0.5]]> : tensor<1x2xf32>}> : () -> tensor<1x2xf32>
  %53 = tosa.select %50, %51, %52 : (tensor<2x2xi1>, tensor<2x2xf32>, tensor<1x2xf32>) -> tensor<2x2xf32>
  %54 = "tosa.const"() <{values = dense<[[-0.75, 0.75], [1.0, 0.75]]> : tensor<2x2xbf16>}> : () -> tensor<2x2xbf16>
  %55 = "tosa.const"() <{values = dense<[[2.0], [1.5]]> : tensor<2x1xbf16>}> : () -> tensor<2x1xbf16>
  %56 = tosa.equal %55, %54 : (tensor<2x1xbf16>, tensor<2x2xbf16>) -> tensor<2x2xi1>
  %57 = "tosa.const"() <{values = dense<[[1.5, 0.75, 1.25], [-1.75, 0.25, 0.75], [0.5, 0.5, -0.5]]> : tensor<3x3xbf16>}> : () -> tensor<3x3xbf16>
  %58 = "tosa.const"() <{values = dense<[[1.0], [1.0], [0.5]]> : tensor<3x1xbf16>}> : () -> tensor<3x1xbf16>
  %59 = tosa.greater %57, %58 : (tensor<3x3xbf16>, tensor<3x1xbf16>) -> tensor<3x3xi1>
  %60 = "tosa.const"() <{values = dense<[[-1.75, -0.5], [2.0, -1.25], [0.5, 0.5]]> : tensor<3x2xbf16>}> : () -> tensor<3x2xbf16>
  %61 = "tosa.const"() <{values = dense<[[0.25, -1.25], [2.0, 0.25], [0.0, -1.0]]> : tensor<3x2xbf16>}> : () -> tensor<3x2xbf16>
  %62 = tosa.greater_equal %61, %60 : (tensor<3x2xbf16>, tensor<3x2xbf16>) -> tensor<3x2xi1>
  return %1, %5, %8, %11, %14, %17, %20, %23, %26, %29, %32, %35, %38, %42, %46, %49, %53, %56, %59, %62 : tensor<3x2xf32>, tensor<3x2xf32>, tensor<3x2xi16>, tensor<3x3xi16>, tensor<2x2xi32>, tensor<2x2xi16>, tensor<3x3xi32>, tensor<3x3xi1>, tensor<2x3xi32>, tensor<3x2xi8>, tensor<3x3xi1>, tensor<2x3xi1>, tensor<3x3xf32>, tensor<2x2xf32>, tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x2xf32>, tensor<2x2xi1>, tensor<3x3xi1>, tensor<3x2xi1>
}
