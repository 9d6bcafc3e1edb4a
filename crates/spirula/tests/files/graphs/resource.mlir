// RUN: run -
func.func @main() -> tensor<2xi16> {
  %0 = "tosa.const"() <{values = dense_resource<weights> : tensor<2xi16>}> : () -> tensor<2xi16>
  return %0 : tensor<2xi16>
}
{-# dialect_resources: { builtin: { weights: "0x020000000500FEFF" } } #-}
