// RUN: opt --tosa-to-spirv-tosa | export - | run -
// The results are those of the TOSA reference model; floats within their rounding.
func.func @main() -> (tensor<1x5x5x1xi48>, tensor<1x2x3x1xf16>, tensor<1x2x2x1xf32>, tensor<1x3x4x1xi8>, tensor<3x3xi8>, tensor<2x3xi32>, tensor<2x3xi16>, tensor<2x2xi32>, tensor<3x3xi32>, tensor<3x2xi8>) {
  %0 = "tosa.const"() <{values = dense<[[[[-26804], [20061]], [[-27413], [-20409]]]]> : tensor<1x2x2x1xi16>}> : () -> tensor<1x2x2x1xi16>
  %1 = tosa.const_shape {values = dense<[2, 1, 2, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %2 = tosa.const_shape {values = dense<[-1, -2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %3 = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %4 = tosa.resize %0, %1, %2, %3 {mode = BILINEAR} : (tensor<1x2x2x1xi16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x5x5x1xi48>
  %5 = "tosa.const"() <{values = dense<[[[[1.5], [-0.5]], [[0.75], [-1.0]]]]> : tensor<1x2x2x1xf16>}> : () -> tensor<1x2x2x1xf16>
  %6 = tosa.const_shape {values = dense<[1, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %7 = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %8 = tosa.resize %5, %1, %6, %7 {mode = BILINEAR} : (tensor<1x2x2x1xf16>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x3x1xf16>
  %9 = "tosa.const"() <{values = dense<[[[[-1.25], [0.5]], [[-0.75], [-1.0]]]]> : tensor<1x2x2x1xf32>}> : () -> tensor<1x2x2x1xf32>
  %10 = tosa.const_shape {values = dense<[2, 1, 1, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %11 = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %12 = tosa.const_shape {values = dense<[-2, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %13 = tosa.resize %9, %10, %11, %12 {mode = NEAREST_NEIGHBOR} : (tensor<1x2x2x1xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2x2x1xf32>
  %14 = "tosa.const"() <{values = dense<[[[[1], [51]], [[75], [-95]]]]> : tensor<1x2x2x1xi8>}> : () -> tensor<1x2x2x1xi8>
  %15 = tosa.const_shape {values = dense<[-2, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %16 = tosa.resize %14, %1, %15, %12 {mode = NEAREST_NEIGHBOR} : (tensor<1x2x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x3x4x1xi8>
  %17 = "tosa.const"() <{values = dense<[[62, 66, 72], [-35, -14, 54], [25, 95, 10]]> : tensor<3x3xi8>}> : () -> tensor<3x3xi8>
  %18 = "tosa.const"() <{values = dense<[27673, 18335, 15400]> : tensor<3xi16>}> : () -> tensor<3xi16>
  %19 = "tosa.const"() <{values = dense<[14, 17, 16]> : tensor<3xi8>}> : () -> tensor<3xi8>
  %20 = "tosa.const"() <{values = dense<-76> : tensor<1xi8>}> : () -> tensor<1xi8>
  %21 = "tosa.const"() <{values = dense<102> : tensor<1xi8>}> : () -> tensor<1xi8>
  %22 = tosa.rescale %17, %18, %19, %20, %21 {input_unsigned = false, output_unsigned = true, per_channel = true, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<3x3xi8>, tensor<3xi16>, tensor<3xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<3x3xi8>
  %23 = "tosa.const"() <{values = dense<[[-97, -30, -99], [81, -94, 121]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %24 = "tosa.const"() <{values = dense<1971454321> : tensor<1xi32>}> : () -> tensor<1xi32>
  %25 = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
  %26 = "tosa.const"() <{values = dense<97> : tensor<1xi8>}> : () -> tensor<1xi8>
  %27 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %28 = tosa.rescale %23, %24, %25, %26, %27 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = true} : (tensor<2x3xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>, tensor<1xi32>) -> tensor<2x3xi32>
  %29 = "tosa.const"() <{values = dense<[[-31493089792077, -108477934072256, -75358519703270], [137653823166024, 79958131081439, 113084575392922]]> : tensor<2x3xi48>}> : () -> tensor<2x3xi48>
  %30 = "tosa.const"() <{values = dense<27680> : tensor<1xi16>}> : () -> tensor<1xi16>
  %31 = "tosa.const"() <{values = dense<49> : tensor<1xi8>}> : () -> tensor<1xi8>
  %32 = "tosa.const"() <{values = dense<0> : tensor<1xi48>}> : () -> tensor<1xi48>
  %33 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %34 = tosa.rescale %29, %30, %31, %32, %33 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<2x3xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi16>) -> tensor<2x3xi16>
  %35 = "tosa.const"() <{values = dense<[[-140558604843825, 104590284017327], [-42858519854857, -74662431072309]]> : tensor<2x2xi48>}> : () -> tensor<2x2xi48>
  %36 = "tosa.const"() <{values = dense<27839> : tensor<1xi16>}> : () -> tensor<1xi16>
  %37 = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
  %38 = tosa.rescale %35, %36, %37, %32, %27 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = SINGLE_ROUND, scale32 = false} : (tensor<2x2xi48>, tensor<1xi16>, tensor<1xi8>, tensor<1xi48>, tensor<1xi32>) -> tensor<2x2xi32>
  %39 = "tosa.const"() <{values = dense<[[-1713329213, -361799613, -343442371], [55282566, 1314806840, 381065942], [993881155, 601522156, -1622045728]]> : tensor<3x3xi32>}> : () -> tensor<3x3xi32>
  %40 = "tosa.const"() <{values = dense<1599168484> : tensor<1xi32>}> : () -> tensor<1xi32>
  %41 = tosa.rescale %39, %40, %37, %27, %27 {input_unsigned = false, output_unsigned = false, per_channel = false, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<3x3xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi32>) -> tensor<3x3xi32>
  %42 = "tosa.const"() <{values = dense<[[24489, 15507], [27644, 26839], [6879, -12284]]> : tensor<3x2xi16>}> : () -> tensor<3x2xi16>
  %43 = "tosa.const"() <{values = dense<[1689967841, 1931868177]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %44 = "tosa.const"() <{values = dense<[40, 41]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %45 = "tosa.const"() <{values = dense<34> : tensor<1xi8>}> : () -> tensor<1xi8>
  %46 = tosa.rescale %42, %43, %44, %33, %45 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<3x2xi16>, tensor<2xi32>, tensor<2xi8>, tensor<1xi16>, tensor<1xi8>) -> tensor<3x2xi8>
  return %4, %8, %13, %16, %22, %28, %34, %38, %41, %46 : tensor<1x5x5x1xi48>, tensor<1x2x3x1xf16>, tensor<1x2x2x1xf32>, tensor<1x3x4x1xi8>, tensor<3x3xi8>, tensor<2x3xi32>, tensor<2x3xi16>, tensor<2x2xi32>, tensor<3x3xi32>, tensor<3x2xi8>
}
