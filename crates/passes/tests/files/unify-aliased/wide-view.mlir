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
