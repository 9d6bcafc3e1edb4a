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
