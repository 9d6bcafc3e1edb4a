// RUN: llvm -
// A grammar op may have any types, and these would make invalid LLVM IR.
spirv.module Logical GLSL450 {
  spirv.func @f(%x: f32, %i: i32) -> f32 "None" {
    %0 = "spirv.GL.FaceForward"(%x, %i, %x) : (f32, i32, f32) -> f32
    spirv.ReturnValue %0 : f32
  }
}
