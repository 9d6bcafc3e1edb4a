// RUN: opt --mlir-version 24 | opt
// Without the flag, what MLIR 22 lacks is in generic form.
spirv.module @m Logical GLSL450 {
  spirv.SpecConstant private @n = 1 : i32
  spirv.GlobalVariable @s : !spirv.ptr<!spirv.sampler, UniformConstant>
  spirv.func @f(%x: f32, %p: !spirv.ptr<i32, Workgroup>) "None" {
    %0 = spirv.GL.Trunc %x : f32
    %1 = spirv.AtomicLoad <Device> <None> %p : !spirv.ptr<i32, Workgroup>
    %2 = spirv.GroupNonUniformQuadSwap <Subgroup> <Vertical> %x : f32
    %3 = spirv.Constant dense<[[1.0, 2.0], [3.0, 4.0]]> : !spirv.matrix<2 x vector<2xf32>>
    spirv.Return
  }
  spirv.ExecutionModeId @f "LocalSizeId" @n, @n, @n
}
