// RUN: export - -o - | import - --mlir-version 24
// MLIR 24's forms come back from a binary.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, GroupNonUniformQuad], []> {
  spirv.func @f(%x: f32, %p: !spirv.ptr<i32, Workgroup> {spirv.alignment = 8 : i32}) -> !spirv.matrix<2 x vector<2xf32>> "None" {
    %0 = spirv.GL.Step %x, %x : f32
    %1 = spirv.AtomicLoad <Device> <None> %p : !spirv.ptr<i32, Workgroup>
    %2 = spirv.GroupNonUniformQuadSwap <Subgroup> <Diagonal> %0 : f32
    %3 = spirv.Constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !spirv.matrix<2 x vector<2xf32>>
    spirv.ReturnValue %3 : !spirv.matrix<2 x vector<2xf32>>
  }
}
