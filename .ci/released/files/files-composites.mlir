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
// -----
// Reversed bounds make no clamp.
// PASSES: spirv-canonicalize-gl
spirv.func @reversed(%x: f32) -> f32 "None" {
  %low = spirv.Constant -1.0 : f32
  %high = spirv.Constant -2.0 : f32
  %above = spirv.FOrdLessThan %low, %x : f32
  %raised = spirv.Select %above, %x, %low : i1, f32
  %below = spirv.FOrdLessThan %raised, %high : f32
  %result = spirv.Select %below, %raised, %high : i1, f32
  spirv.ReturnValue %result : f32
}
// -----
// A uniform buffer follows std140, and a whole array that is loaded keeps its old type for its users.
// PASSES: decorate-spirv-composite-type-layout
!block = !spirv.struct<(f32, !spirv.array<2 x f32>, !spirv.matrix<2 x vector<3xf32>>, !spirv.ptr<f32, PhysicalStorageBuffer>)>
spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.GlobalVariable @uniform bind(0, 0) : !spirv.ptr<!block, Uniform>
  spirv.GlobalVariable @points bind(0, 1) : !spirv.ptr<!spirv.struct<Points, (!spirv.rtarray<vector<3xf32>>)>, StorageBuffer>
  spirv.func @read() -> !spirv.array<2 x f32> "None" {
    %base = spirv.mlir.addressof @uniform : !spirv.ptr<!block, Uniform>
    %one = spirv.Constant 1 : i32
    %p = spirv.AccessChain %base[%one] : !spirv.ptr<!block, Uniform>, i32 -> !spirv.ptr<!spirv.array<2 x f32>, Uniform>
    %all = spirv.Load "Uniform" %p : !spirv.array<2 x f32>
    spirv.ReturnValue %all : !spirv.array<2 x f32>
  }
}
// -----
// Element i of the 64-bit view is components 2i and 2i + 1.
// PASSES: spirv-unify-aliased-resource,canonicalize
!longs = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i64, stride=8> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @longs bind(0, 0) {aliased} : !longs
  spirv.GlobalVariable @quads bind(0, 0) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<4xf32>, stride=16> [0])>, StorageBuffer>
  spirv.func @third() -> i64 "None" {
    %zero = spirv.Constant 0 : i32
    %three = spirv.Constant 3 : i32
    %base = spirv.mlir.addressof @longs : !longs
    %p = spirv.AccessChain %base[%zero, %three] : !longs, i32, i32 -> !spirv.ptr<i64, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %p ["Volatile"] : i64
    spirv.ReturnValue %x : i64
  }
}
