// A small model of `tosa` ops. It tells whether an 8x8 image has more vertical edges (class 0) or horizontal ones
// (class 1). docs/graphs.md compiles and runs it.
func.func @classify(%image: tensor<1x8x8x1xf32>) -> (tensor<1x1x1x2xf32>, tensor<1x1x1xi32>) {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %sobel = "tosa.const"() <{values = dense<[
    [[[-1.0], [0.0], [1.0]], [[-2.0], [0.0], [2.0]], [[-1.0], [0.0], [1.0]]],
    [[[-1.0], [-2.0], [-1.0]], [[0.0], [0.0], [0.0]], [[1.0], [2.0], [1.0]]]]> : tensor<2x3x3x1xf32>}> : () -> tensor<2x3x3x1xf32>
  %edges = tosa.conv2d %image, %sobel, %zero, %zero, %zero
      {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x8x8x1xf32>, tensor<2x3x3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x6x6x2xf32>
  %strength = tosa.abs %edges : (tensor<1x6x6x2xf32>) -> tensor<1x6x6x2xf32>
  %scores = tosa.avg_pool2d %strength, %zero, %zero
      {acc_type = f32, kernel = array<i64: 6, 6>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x6x6x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x2xf32>
  %class = tosa.argmax %scores {axis = 3 : i32} : (tensor<1x1x1x2xf32>) -> tensor<1x1x1xi32>
  return %scores, %class : tensor<1x1x1x2xf32>, tensor<1x1x1xi32>
}
