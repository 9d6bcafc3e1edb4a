// RUN: info -
!light = !spirv.struct<Light, (vector<3xf32> [0], f32 [12])>
!scene = !spirv.struct<Scene, (!spirv.matrix<2 x vector<4xf32>> [0, RowMajor, MatrixStride=16], !spirv.array<2 x !light, stride=16> [64]), Block>
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Int64], []> {
  "spirv.Name"() <{members = ["view", "lights"], name = "Scene", target = !scene}> : () -> ()
  spirv.SpecConstant @width spec_id(7) = 32 : i32
  spirv.GlobalVariable @scene bind(1, 0) : !spirv.ptr<!scene, Uniform>
  spirv.GlobalVariable @targets bind(0, 3) {non_readable} : !spirv.ptr<!spirv.array<4 x !image>, UniformConstant>
  spirv.GlobalVariable @old bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32, stride=4> [0, NonWritable]), BufferBlock>, Uniform>
  spirv.GlobalVariable @push : !spirv.ptr<!spirv.struct<(f64 [8])>, PushConstant>
  spirv.GlobalVariable @index built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @colour {location = 2 : i32} : !spirv.ptr<vector<4xf32>, Output>
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "GLCompute" @main, @index
  "spirv.ExecutionModeId"() <{execution_mode = #spirv.execution_mode<LocalSizeId>, fn = @main, values = [@width, 2 : i32, 1 : i32]}> : () -> ()
}
