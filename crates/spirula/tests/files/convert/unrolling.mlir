// RUN: opt --test-convert-to-spirv
func.func @rows(%x: vector<2x3xi32>, %y: vector<3x2xi32>) -> i32 {
  %turned = vector.transpose %y, [1, 0] : vector<3x2xi32> to vector<2x3xi32>
  %sum = arith.addi %x, %turned : vector<2x3xi32>
  %row = vector.extract %sum[1] : vector<3xi32> from vector<2x3xi32>
  %total = vector.reduction <mul>, %row : vector<3xi32> into i32
  return %total : i32
}
// The starting value counts, which MLIR 22 drops.
func.func @started(%x: vector<6xi32>, %start: i32) -> i32 {
  %total = vector.reduction <add>, %x, %start : vector<6xi32> into i32
  return %total : i32
}
