// RUN: opt --tosa-to-spirv-tosa | export - | run -
// The results are those of the TOSA reference model; floats within their rounding.
func.func @main() -> (tensor<3x2xi8>, tensor<3x2xf32>, tensor<2x3xi32>, tensor<3x3xf32>, tensor<2x3xi32>, tensor<3x3xf32>, tensor<3x2xi1>, tensor<3x3xf32>, tensor<3x2xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<2x3xf16>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>) {
  %0 = "tosa.const"() <{values = dense<[[-95, -5], [-63, 124], [70, -53]]> : tensor<3x2xi8>}> : () -> tensor<3x2xi8>
  %1 = "tosa.const"() <{values = dense<[71, -49, 114, -2, -5, 105, 93, 78, -126, -127, -81, -119, 19, 14, -46, -99, -6, 103, 41, -78, 101, 13, 1, 76, 88, -82, 96, 124, 62, 19, 5, -57, 105, 94, -118, -90, -65, 65, 47, -59, 4, -34, 22, -37, -53, -8, -64, 98, -66, 57, 43, 39, -100, -19, -52, 123, 17, 119, 102, -20, -36, 27, -67, 7, -99, -16, 36, 53, 92, -89, 92, -19, -14, -57, -89, -63, 16, -14, -97, 96, 88, 4, 103, 32, -67, 120, -70, -45, -119, -118, 36, 1, -105, 40, 79, -81, 110, -77, 87, 105, -19, -35, 0, -118, 64, 105, 2, 49, -20, -14, -44, -35, -82, -38, -71, -28, 47, 9, 71, -85, 115, -42, 23, -126, 33, -27, -3, -47, 61, -123, -99, 45, -104, -46, 8, -19, -111, -85, -119, 15, 88, -17, -9, -118, 94, -55, 122, -123, 21, -62, -87, 62, -73, 86, -2, 41, 3, 113, -55, 95, 48, -101, 36, -38, 103, 76, -106, 102, -19, 106, 16, -117, -21, 67, 123, 49, -9, 34, 79, -23, -80, -81, 35, 74, 87, -28, -64, -95, 37, 74, -55, -123, -22, 123, -65, -12, 106, -69, -41, 4, 55, -54, 58, -3, 41, -46, -17, 60, 4, 121, 95, -28, 108, 103, -69, 3, 105, 66, -61, -62, -50, -83, -64, -90, 25, 23, 84, -79, -6, 89, -40, 110, -102, -52, -54, -121, 117, -114, -107, 23, -113, 107, -81, -41, -61, 83, -25, -122, 0, 102, -23, 40, 120, -24, -12, 84]> : tensor<256xi8>}> : () -> tensor<256xi8>
  %2 = tosa.table %0, %1 : (tensor<3x2xi8>, tensor<256xi8>) -> tensor<3x2xi8>
  %3 = "tosa.const"() <{values = dense<[[-1.25, -1.75], [0.75, -0.25], [1.75, 1.25]]> : tensor<3x2xbf16>}> : () -> tensor<3x2xbf16>
  %4 = tosa.abs %3 : (tensor<3x2xbf16>) -> tensor<3x2xbf16>
  %5 = tosa.cast %4 : (tensor<3x2xbf16>) -> tensor<3x2xf32>
  %6 = "tosa.const"() <{values = dense<[[394, 986, 262], [906, 493, 380]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %7 = tosa.bitwise_not %6 : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %8 = "tosa.const"() <{values = dense<[[-2.0, -0.5, -1.0], [0.5, 0.5, 1.5], [1.75, -0.5, -2.0]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %9 = tosa.ceil %8 : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %10 = "tosa.const"() <{values = dense<[[25, 797, -66], [572, 761, 387]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %11 = tosa.clz %10 : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %12 = "tosa.const"() <{values = dense<[[1.25, -1.25, 1.25], [-1.75, 0.5, -1.0], [1.5, -2.0, 0.0]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %13 = tosa.floor %12 : (tensor<3x3xf32>) -> tensor<3x3xf32>
  %14 = "tosa.const"() <{values = dense<[[false, true], [true, true], [true, true]]> : tensor<3x2xi1>}> : () -> tensor<3x2xi1>
  %15 = tosa.logical_not %14 : (tensor<3x2xi1>) -> tensor<3x2xi1>
  %16 = "tosa.const"() <{values = dense<[[-0.25, 0.25, -1.75], [-0.5, 0.0, -1.0], [0.75, 0.0, 1.75]]> : tensor<3x3xf32>}> : () -> tensor<3x3xf32>
  %17 = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %18 = tosa.negate %16, %17, %17 : (tensor<3x3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3x3xf32>
  %19 = "tosa.const"() <{values = dense<[[1.0, 6.0], [8.75, 1.75], [5.25, 8.25]]> : tensor<3x2xbf16>}> : () -> tensor<3x2xbf16>
  %20 = tosa.reciprocal %19 : (tensor<3x2xbf16>) -> tensor<3x2xbf16>
  %21 = tosa.cast %20 : (tensor<3x2xbf16>) -> tensor<3x2xf32>
  %22 = "tosa.const"() <{values = dense<[[-289814393, -1332259819, 1828785540], [133034395, -1051313668, -1111604391]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %23 = tosa.cast %22 : (tensor<2x3xi32>) -> tensor<2x3xf32>
  %24 = "tosa.const"() <{values = dense<[[-14.0, -160.0], [-128.0, -256.0], [160.0, 256.0]]> : tensor<3x2xf8E5M2>}> : () -> tensor<3x2xf8E5M2>
  %25 = tosa.cast %24 : (tensor<3x2xf8E5M2>) -> tensor<3x2xf32>
  %26 = "tosa.const"() <{values = dense<[[110, 14, -74], [-31, 23, 43]]> : tensor<2x3xi8>}> : () -> tensor<2x3xi8>
  %27 = tosa.cast %26 : (tensor<2x3xi8>) -> tensor<2x3xf16>
  %28 = "tosa.const"() <{values = dense<[[-773877335, -1932101785, 1809439715], [1287680623, -150277391, -1251445362]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %29 = tosa.cast %28 : (tensor<2x3xi32>) -> tensor<2x3xf32>
  %30 = "tosa.const"() <{values = dense<[[169.5, 168.25, -279.0], [-157.0, -131.0, 243.25]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %31 = tosa.cast %30 : (tensor<2x3xf32>) -> tensor<2x3xbf16>
  %32 = tosa.cast %31 : (tensor<2x3xbf16>) -> tensor<2x3xf32>
  %33 = "tosa.const"() <{values = dense<[[39694.0, -56030.5, 41853.0], [-46902.25, 18345.25, 49815.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %34 = tosa.cast %33 : (tensor<2x3xf32>) -> tensor<2x3xf8E5M2>
  %35 = tosa.cast %34 : (tensor<2x3xf8E5M2>) -> tensor<2x3xf32>
  return %2, %5, %7, %9, %11, %13, %15, %18, %21, %23, %25, %27, %29, %32, %35 : tensor<3x2xi8>, tensor<3x2xf32>, tensor<2x3xi32>, tensor<3x3xf32>, tensor<2x3xi32>, tensor<3x3xf32>, tensor<3x2xi1>, tensor<3x3xf32>, tensor<3x2xf32>, tensor<2x3xf32>, tensor<3x2xf32>, tensor<2x3xf16>, tensor<2x3xf32>, tensor<2x3xf32>, tensor<2x3xf32>
}
