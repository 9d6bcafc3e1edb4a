// RUN: export - -o - | import - --aliases
// Each type is spelt once, and each constant and address once per function.
!light = !spirv.struct<Light, (vector<4xf32> [0], f32 [16])>
!node = !spirv.ptr<!spirv.struct<Node, (f32 [0], !spirv.ptr<!spirv.struct<Node>, PhysicalStorageBuffer> [8])>, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, Linkage, PhysicalStorageBufferAddresses], []> {
  spirv.GlobalVariable @light bind(0, 0) : !spirv.ptr<!light, Uniform>
  spirv.func @f(%list: !node) -> f32 "None" {
    %light = spirv.mlir.addressof @light : !spirv.ptr<!light, Uniform>
    %one = spirv.Constant 1 : i32
    %p = spirv.AccessChain %light[%one] : !spirv.ptr<!light, Uniform>, i32 -> !spirv.ptr<f32, Uniform>
    %q = spirv.AccessChain %light[%one] : !spirv.ptr<!light, Uniform>, i32 -> !spirv.ptr<f32, Uniform>
    %x = spirv.Load "Uniform" %q : f32
    spirv.ReturnValue %x : f32
  }
}
