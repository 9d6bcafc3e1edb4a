// RUN: opt --tosa-to-spirv-tosa | export - | run -
// The results are those of the TOSA reference model; floats within their rounding.
func.func @main() -> (tensor<2xi32>, tensor<1x2x1x2xi16>, tensor<1x4x2x2xf32>, tensor<1x2x1x2x2xf32>, tensor<1x3x1x1xf32>, tensor<2x2x2xf16>, tensor<1x3x2x2xi16>, tensor<1x2x3x2xf32>, tensor<3xi32>, tensor<1x1x2x1xi16>, tensor<1x4x3x2xf16>, tensor<1x4x2x1x1xf32>, tensor<1x1x4x4xi32>, tensor<2x2x2xf16>, tensor<1x2x2x2xf32>, tensor<1x1x7x2xf16>) {
  %0 = "tosa.const"() <{values = dense<[[-0.25, 1.5], [0.5, 2.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %1 = tosa.argmax %0 {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2xi32>
  %2 = "tosa.const"() <{values = dense<[[[[-981, -29048], [-17366, 4087]], [[14825, -29995], [26853, -7569]]]]> : tensor<1x2x2x2xi16>}> : () -> tensor<1x2x2x2xi16>
  %3 = "tosa.const"() <{values = dense<0> : tensor<1xi16>}> : () -> tensor<1xi16>
  %4 = tosa.avg_pool2d %2, %3, %3 {acc_type = i32, kernel = array<i64: 2, 2>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x2x2xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x2x1x2xi16>
  %5 = "tosa.const"() <{values = dense<[[[[-0.5, -1.75], [0.25, 1.75]], [[1.75, 0.0], [-1.25, -1.75]]]]> : tensor<1x2x2x2xbf16>}> : () -> tensor<1x2x2x2xbf16>
  %6 = "tosa.const"() <{values = dense<[[[[-0.5, 0.0]]], [[[-0.5, -0.75]]]]> : tensor<2x1x1x2xbf16>}> : () -> tensor<2x1x1x2xbf16>
  %7 = "tosa.const"() <{values = dense<[-0.25, -1.25]> : tensor<2xbf16>}> : () -> tensor<2xbf16>
  %8 = "tosa.const"() <{values = dense<0.0> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  %9 = tosa.conv2d %5, %6, %7, %8, %8 {acc_type = f32, stride = array<i64: 1, 2>, pad = array<i64: 1, 1, 1, 0>, dilation = array<i64: 1, 1>} : (tensor<1x2x2x2xbf16>, tensor<2x1x1x2xbf16>, tensor<2xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> tensor<1x4x2x2xbf16>
  %10 = tosa.cast %9 : (tensor<1x4x2x2xbf16>) -> tensor<1x4x2x2xf32>
  %11 = "tosa.const"() <{values = dense<[[[[[-0.25], [1.25]], [[0.0], [-0.5]]], [[[-1.0], [2.0]], [[-0.25], [1.0]]], [[[0.75], [-1.0]], [[-1.0], [-0.25]]]]]> : tensor<1x3x2x2x1xbf16>}> : () -> tensor<1x3x2x2x1xbf16>
  %12 = "tosa.const"() <{values = dense<[[[[[-1.0]], [[-0.25]]]], [[[[-1.0]], [[-0.75]]]]]> : tensor<2x1x2x1x1xbf16>}> : () -> tensor<2x1x2x1x1xbf16>
  %13 = "tosa.const"() <{values = dense<-1.0> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  %14 = tosa.conv3d %11, %12, %13, %8, %8 {acc_type = f32, stride = array<i64: 2, 2, 2>, pad = array<i64: 0, 0, 0, 1, 0, 1>, dilation = array<i64: 1, 2, 1>} : (tensor<1x3x2x2x1xbf16>, tensor<2x1x2x1x1xbf16>, tensor<1xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> tensor<1x2x1x2x2xbf16>
  %15 = tosa.cast %14 : (tensor<1x2x1x2x2xbf16>) -> tensor<1x2x1x2x2xf32>
  %16 = "tosa.const"() <{values = dense<[[[[1.25], [-1.75]], [[0.25], [2.0]], [[1.0], [-0.5]]]]> : tensor<1x3x2x1xbf16>}> : () -> tensor<1x3x2x1xbf16>
  %17 = "tosa.const"() <{values = dense<[[[[0.0]], [[-0.75]]]]> : tensor<1x2x1x1xbf16>}> : () -> tensor<1x2x1x1xbf16>
  %18 = "tosa.const"() <{values = dense<0.25> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  %19 = tosa.depthwise_conv2d %16, %17, %18, %8, %8 {acc_type = f32, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>, dilation = array<i64: 1, 2>} : (tensor<1x3x2x1xbf16>, tensor<1x2x1x1xbf16>, tensor<1xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> tensor<1x3x1x1xbf16>
  %20 = tosa.cast %19 : (tensor<1x3x1x1xbf16>) -> tensor<1x3x1x1xf32>
  %21 = "tosa.const"() <{values = dense<[[[2.0, -1.75], [0.25, 0.25]], [[-0.25, -0.25], [-0.75, -0.75]]]> : tensor<2x2x2xf8E5M2>}> : () -> tensor<2x2x2xf8E5M2>
  %22 = "tosa.const"() <{values = dense<[[[-1.75, -0.75], [-1.5, -0.75]], [[1.0, -1.5], [-0.25, 1.0]]]> : tensor<2x2x2xf8E5M2>}> : () -> tensor<2x2x2xf8E5M2>
  %23 = "tosa.const"() <{values = dense<0.0> : tensor<1xf8E5M2>}> : () -> tensor<1xf8E5M2>
  %24 = tosa.matmul %21, %22, %23, %23 : (tensor<2x2x2xf8E5M2>, tensor<2x2x2xf8E5M2>, tensor<1xf8E5M2>, tensor<1xf8E5M2>) -> tensor<2x2x2xf16>
  %25 = "tosa.const"() <{values = dense<[[[[-2257, -31636], [-22482, 9940], [-9889, -2856]], [[-11292, -10460], [-86, 8862], [-13524, 9002]], [[15006, 10839], [-29615, 27051], [18586, 17543]]]]> : tensor<1x3x3x2xi16>}> : () -> tensor<1x3x3x2xi16>
  %26 = tosa.max_pool2d %25 {kernel = array<i64: 1, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>} : (tensor<1x3x3x2xi16>) -> tensor<1x3x2x2xi16>
  %27 = "tosa.const"() <{values = dense<[[[[0.0, 1.5], [-2.0, 1.25], [-1.5, 1.75]], [[-1.0, 0.25], [1.5, 1.0], [2.0, -1.75]]]]> : tensor<1x2x3x2xbf16>}> : () -> tensor<1x2x3x2xbf16>
  %28 = "tosa.const"() <{values = dense<[[[[1.25, 0.75], [1.25, 1.75]], [[0.5, 0.0], [-1.0, 0.0]]], [[[0.5, 1.0], [-0.75, -1.75]], [[-1.5, 0.5], [-1.75, -0.5]]]]> : tensor<2x2x2x2xbf16>}> : () -> tensor<2x2x2x2xbf16>
  %29 = "tosa.const"() <{values = dense<-0.75> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  %30 = tosa.transpose_conv2d %27, %28, %29, %8, %8 {acc_type = f32, stride = array<i64: 2, 1>, out_pad = array<i64: -1, -1, 0, -1>} : (tensor<1x2x3x2xbf16>, tensor<2x2x2x2xbf16>, tensor<1xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> tensor<1x2x3x2xbf16>
  %31 = tosa.cast %30 : (tensor<1x2x3x2xbf16>) -> tensor<1x2x3x2xf32>
  %32 = "tosa.const"() <{values = dense<[[111, -68], [-96, 22], [-17, -109]]> : tensor<3x2xi8>}> : () -> tensor<3x2xi8>
  %33 = tosa.argmax %32 {axis = 1 : i32} : (tensor<3x2xi8>) -> tensor<3xi32>
  %34 = "tosa.const"() <{values = dense<[[[[-7830], [-27559], [-25385]], [[20271], [5636], [7975]]]]> : tensor<1x2x3x1xi16>}> : () -> tensor<1x2x3x1xi16>
  %35 = tosa.avg_pool2d %34, %3, %3 {acc_type = i32, kernel = array<i64: 2, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x2x3x1xi16>, tensor<1xi16>, tensor<1xi16>) -> tensor<1x1x2x1xi16>
  %36 = "tosa.const"() <{values = dense<[[[[0.25], [1.25]], [[-0.75], [0.75]]]]> : tensor<1x2x2x1xf16>}> : () -> tensor<1x2x2x1xf16>
  %37 = "tosa.const"() <{values = dense<[[[[0.5]]], [[[0.5]]]]> : tensor<2x1x1x1xf16>}> : () -> tensor<2x1x1x1xf16>
  %38 = "tosa.const"() <{values = dense<[0.75, -0.75]> : tensor<2xf16>}> : () -> tensor<2xf16>
  %39 = "tosa.const"() <{values = dense<0.0> : tensor<1xf16>}> : () -> tensor<1xf16>
  %40 = tosa.conv2d %36, %37, %38, %39, %39 {acc_type = f32, stride = array<i64: 1, 1>, pad = array<i64: 1, 1, 0, 1>, dilation = array<i64: 1, 2>} : (tensor<1x2x2x1xf16>, tensor<2x1x1x1xf16>, tensor<2xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x4x3x2xf16>
  %41 = "tosa.const"() <{values = dense<[[[[[-0.5, -1.5], [-1.5, 1.25]], [[-0.25, 1.25], [-1.5, -1.5]]], [[[-1.5, 0.0], [0.25, -0.75]], [[-1.5, 1.25], [-1.75, 0.75]]], [[[1.0, -1.25], [1.0, 1.5]], [[1.75, -0.75], [2.0, 1.5]]]]]> : tensor<1x3x2x2x2xbf16>}> : () -> tensor<1x3x2x2x2xbf16>
  %42 = "tosa.const"() <{values = dense<[[[[[0.25, 0.0], [0.5, -1.25]]]]]> : tensor<1x1x1x2x2xbf16>}> : () -> tensor<1x1x1x2x2xbf16>
  %43 = "tosa.const"() <{values = dense<-1.5> : tensor<1xbf16>}> : () -> tensor<1xbf16>
  %44 = tosa.conv3d %41, %42, %43, %8, %8 {acc_type = f32, stride = array<i64: 1, 1, 2>, pad = array<i64: 0, 1, 0, 0, 1, 0>, dilation = array<i64: 1, 1, 2>} : (tensor<1x3x2x2x2xbf16>, tensor<1x1x1x2x2xbf16>, tensor<1xbf16>, tensor<1xbf16>, tensor<1xbf16>) -> tensor<1x4x2x1x1xbf16>
  %45 = tosa.cast %44 : (tensor<1x4x2x1x1xbf16>) -> tensor<1x4x2x1x1xf32>
  %46 = "tosa.const"() <{values = dense<[[[[-54, -85], [82, 39], [97, 15]], [[-34, 19], [-113, 47], [-27, -53]], [[77, 32], [-93, 37], [-79, -14]]]]> : tensor<1x3x3x2xi8>}> : () -> tensor<1x3x3x2xi8>
  %47 = "tosa.const"() <{values = dense<[[[[-87, 29], [93, -19]]], [[[37, -76], [-38, 60]]]]> : tensor<2x1x2x2xi8>}> : () -> tensor<2x1x2x2xi8>
  %48 = "tosa.const"() <{values = dense<[-2461, 9527, 9955, -7980]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %49 = "tosa.const"() <{values = dense<-21> : tensor<1xi8>}> : () -> tensor<1xi8>
  %50 = "tosa.const"() <{values = dense<123> : tensor<1xi8>}> : () -> tensor<1xi8>
  %51 = tosa.depthwise_conv2d %46, %47, %48, %49, %50 {acc_type = i32, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 1, 0>, dilation = array<i64: 2, 2>} : (tensor<1x3x3x2xi8>, tensor<2x1x2x2xi8>, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x4x4xi32>
  %52 = "tosa.const"() <{values = dense<[[[-1.25, 0.5], [1.5, 0.25]], [[-1.5, -1.5], [-1.5, 0.5]]]> : tensor<2x2x2xf8E5M2>}> : () -> tensor<2x2x2xf8E5M2>
  %53 = "tosa.const"() <{values = dense<[[[-0.75, -1.0], [0.5, -0.5]], [[0.75, 1.5], [-1.25, -0.75]]]> : tensor<2x2x2xf8E5M2>}> : () -> tensor<2x2x2xf8E5M2>
  %54 = tosa.matmul %52, %53, %23, %23 : (tensor<2x2x2xf8E5M2>, tensor<2x2x2xf8E5M2>, tensor<1xf8E5M2>, tensor<1xf8E5M2>) -> tensor<2x2x2xf16>
  %55 = "tosa.const"() <{values = dense<[[[[-1.25, 1.5], [1.75, -1.0]], [[1.75, 1.25], [1.25, -0.75]], [[-1.75, 1.0], [0.25, 0.5]]]]> : tensor<1x3x2x2xf8E4M3FN>}> : () -> tensor<1x3x2x2xf8E4M3FN>
  %56 = tosa.max_pool2d %55 {kernel = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 1>} : (tensor<1x3x2x2xf8E4M3FN>) -> tensor<1x2x2x2xf8E4M3FN>
  %57 = tosa.cast %56 : (tensor<1x2x2x2xf8E4M3FN>) -> tensor<1x2x2x2xf32>
  %58 = "tosa.const"() <{values = dense<[[[[-0.5, 1.0], [0.75, 0.25], [-1.25, -1.5]], [[0.25, 0.5], [0.25, 0.75], [0.75, -0.5]]]]> : tensor<1x2x3x2xf8E5M2>}> : () -> tensor<1x2x3x2xf8E5M2>
  %59 = "tosa.const"() <{values = dense<[[[[1.25, 0.0], [-0.25, -1.25]], [[1.5, 1.5], [-1.0, 0.5]]], [[[1.0, -0.75], [-1.25, 0.5]], [[0.0, -0.5], [-1.75, -1.0]]]]> : tensor<2x2x2x2xf8E5M2>}> : () -> tensor<2x2x2x2xf8E5M2>
  %60 = "tosa.const"() <{values = dense<[0.75, 1.75]> : tensor<2xf16>}> : () -> tensor<2xf16>
  %61 = tosa.transpose_conv2d %58, %59, %60, %23, %23 {acc_type = f16, stride = array<i64: 1, 2>, out_pad = array<i64: -1, -1, 0, 1>} : (tensor<1x2x3x2xf8E5M2>, tensor<2x2x2x2xf8E5M2>, tensor<2xf16>, tensor<1xf8E5M2>, tensor<1xf8E5M2>) -> tensor<1x1x7x2xf16>
  return %1, %4, %10, %15, %20, %24, %26, %31, %33, %35, %40, %45, %51, %54, %57, %61 : tensor<2xi32>, tensor<1x2x1x2xi16>, tensor<1x4x2x2xf32>, tensor<1x2x1x2x2xf32>, tensor<1x3x1x1xf32>, tensor<2x2x2xf16>, tensor<1x3x2x2xi16>, tensor<1x2x3x2xf32>, tensor<3xi32>, tensor<1x1x2x1xi16>, tensor<1x4x3x2xf16>, tensor<1x4x2x1x1xf32>, tensor<1x1x4x4xi32>, tensor<2x2x2xf16>, tensor<1x2x2x2xf32>, tensor<1x1x7x2xf16>
}
