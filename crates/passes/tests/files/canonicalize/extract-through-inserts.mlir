// An extract stops at an insert that overlaps it, and counts through nested dense data.
// PASSES: canonicalize
!rows = !spirv.array<2 x vector<2xi32>>
func.func @extract(%rows: !rows, %old: i32, %row: vector<2xi32>) -> (i32, i32) {
  %a = spirv.CompositeInsert %old, %rows[1 : i32, 0 : i32] : i32 into !rows
  %b = spirv.CompositeInsert %row, %a[1 : i32] : vector<2xi32> into !rows
  %new = spirv.CompositeExtract %b[1 : i32, 0 : i32] : !rows
  %table = spirv.Constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32> : !spirv.array<3 x !spirv.array<2 x i32>>
  %five = spirv.CompositeExtract %table[2 : i32, 0 : i32] : !spirv.array<3 x !spirv.array<2 x i32>>
  return %new, %five : i32, i32
}
