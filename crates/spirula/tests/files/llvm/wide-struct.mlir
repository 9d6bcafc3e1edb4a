// RUN: llvm -
!wide = !spirv.struct<(f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32)>
!pair = !spirv.struct<(!wide, !wide)>
spirv.module Logical GLSL450 {
  spirv.func @last(%p: !spirv.ptr<!pair, Function>) -> f32 "None" {
    %one = spirv.Constant 1 : i32
    %last = spirv.Constant 39 : i32
    %0 = spirv.AccessChain %p[%one, %last] : !spirv.ptr<!pair, Function>, i32, i32 -> !spirv.ptr<f32, Function>
    %1 = spirv.Load "Function" %0 : f32
    spirv.ReturnValue %1 : f32
  }
}
