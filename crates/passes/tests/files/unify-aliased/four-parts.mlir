// Four parts make two wide components, and the buffer that stays is coherent if a view was.
// PASSES: spirv-unify-aliased-resource
!halves = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf16>, stride=4> [0])>, StorageBuffer>
!doubles = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf64>, stride=16> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @halves bind(0, 0) {aliased} : !halves
  spirv.GlobalVariable @doubles bind(0, 0) {aliased, coherent} : !doubles
  spirv.func @f(%i: i32) -> vector<2xf64> "None" {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @doubles : !doubles
    %p = spirv.AccessChain %base[%zero, %i] : !doubles, i32, i32 -> !spirv.ptr<vector<2xf64>, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %p : vector<2xf64>
    spirv.ReturnValue %x : vector<2xf64>
  }
}
