// RUN: opt --verify-roundtrip
func.func @f(%t: tensor<4x?xf32>, %i: index, %x: f32) {
  %0 = tensor.extract %t[%i, %i] : tensor<4x?xf32>
  %1 = tensor.insert %x into %t[%i, %i] : tensor<4x?xf32>
  %2 = tensor.from_elements %x, %x : tensor<2xf32>
  %3 = tensor.splat %x[%i] : tensor<?xf32>
  %4 = tensor.empty(%i) : tensor<4x?xf32>
  %5 = tensor.dim %t, %i : tensor<4x?xf32>
  %6 = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %7 = affine.apply affine_map<(i)[n] -> (i * 4 + n floordiv 2)>(%i)[%i]
  %8 = affine.min affine_map<()[n] -> (n, 4)>()[%i]
  %9 = affine.max affine_map<(a, b)[s] -> (3 + a - b * 2, -(a + b), s * b, b + a, (a * 4) floordiv 2, a * 2 + a, a - (a floordiv 4) * 4, (a * 4 + b) mod 2, (a mod 8) mod 4, (a * 8 + b) floordiv 4, a ceildiv s, 2 * 3 + 1)>(%i, %i)[%i]
  return
}
