// An array of buffers gets no stride, and a copy follows the new layout.
// PASSES: decorate-spirv-composite-type-layout
!pair = !spirv.struct<(f32, vector<2xf32>)>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.GlobalVariable @many bind(0, 0) : !spirv.ptr<!spirv.array<2 x !spirv.struct<(f32, f32), Block>>, Uniform>
  spirv.GlobalVariable @one bind(0, 1) : !spirv.ptr<!pair, StorageBuffer>
  spirv.func @f(%local: !spirv.ptr<!pair, Function>) "None" {
    %p = spirv.mlir.addressof @one : !spirv.ptr<!pair, StorageBuffer>
    spirv.CopyMemory "Function" %local, "StorageBuffer" %p ["Volatile"] : !pair
    spirv.Return
  }
}
