// RUN: opt --spirv-rebind=0.0=0.1
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @a bind(0, 0) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
  spirv.GlobalVariable @b bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
}
