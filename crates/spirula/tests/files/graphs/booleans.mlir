// RUN: run -
// MLIR 22 packs booleans eight to a byte, and later versions give each its own.
func.func @main() -> (tensor<3xi1>, tensor<3xi1>) {
  %0 = tosa.const values(dense<"0x05"> : tensor<3xi1>) : () -> tensor<3xi1>
  %1 = tosa.const values(dense<"0x010001"> : tensor<3xi1>) : () -> tensor<3xi1>
  return %0, %1 : tensor<3xi1>, tensor<3xi1>
}
