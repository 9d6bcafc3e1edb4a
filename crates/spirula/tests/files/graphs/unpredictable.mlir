// RUN: run -
func.func @main() -> tensor<2xi32> {
  %c = "tosa.const"() <{values = dense<[3, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = tosa.intdiv %c, %c : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}
