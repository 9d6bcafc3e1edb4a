// RUN: opt -Os --split-input-file
// A struct comes apart. Its array is indexed at run time, and stays in memory with its constant as the initializer.
spirv.func @split(%i: i32, %x: f32) -> f32 "None" {
  %s = spirv.Variable : !spirv.ptr<!spirv.struct<(vector<2xf32>, !spirv.array<2 x f32>)>, Function>
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  %table = spirv.Constant [2.0 : f32, 3.0 : f32] : !spirv.array<2 x f32>
  %y = spirv.AccessChain %s[%zero, %one] : !spirv.ptr<!spirv.struct<(vector<2xf32>, !spirv.array<2 x f32>)>, Function>, i32, i32 -> !spirv.ptr<f32, Function>
  spirv.Store "Function" %y, %x : f32
  %array = spirv.AccessChain %s[%one] : !spirv.ptr<!spirv.struct<(vector<2xf32>, !spirv.array<2 x f32>)>, Function>, i32 -> !spirv.ptr<!spirv.array<2 x f32>, Function>
  spirv.Store "Function" %array, %table : !spirv.array<2 x f32>
  %element = spirv.AccessChain %array[%i] : !spirv.ptr<!spirv.array<2 x f32>, Function>, i32 -> !spirv.ptr<f32, Function>
  %a = spirv.Load "Function" %element : f32
  %b = spirv.Load "Function" %y : f32
  %sum = spirv.FAdd %a, %b : f32
  spirv.ReturnValue %sum : f32
}

// -----
// The copy of a uniform array is read from the original, whose unread member goes. So do the private variable, the
// unused input and the overwritten store. The unused output and the specialization constant stay.
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  spirv.SpecConstant @unused spec_id(3) = 1 : i32
  spirv.GlobalVariable @block bind(0, 0) : !spirv.ptr<!spirv.struct<Block, (f32 [0], !spirv.array<2 x f32, stride=16> [16]), Block>, Uniform>
  spirv.GlobalVariable @copy : !spirv.ptr<!spirv.array<2 x f32>, Private>
  spirv.GlobalVariable @index {location = 0 : i32} : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @idle {location = 1 : i32} : !spirv.ptr<f32, Input>
  spirv.GlobalVariable @out {location = 0 : i32} : !spirv.ptr<f32, Output>
  spirv.GlobalVariable @silent {location = 1 : i32} : !spirv.ptr<f32, Output>
  spirv.func @main() "None" {
    %block = spirv.mlir.addressof @block : !spirv.ptr<!spirv.struct<Block, (f32 [0], !spirv.array<2 x f32, stride=16> [16]), Block>, Uniform>
    %whole = spirv.Load "Uniform" %block : !spirv.struct<Block, (f32 [0], !spirv.array<2 x f32, stride=16> [16]), Block>
    %first = spirv.CompositeExtract %whole[1 : i32, 0 : i32] : !spirv.struct<Block, (f32 [0], !spirv.array<2 x f32, stride=16> [16]), Block>
    %second = spirv.CompositeExtract %whole[1 : i32, 1 : i32] : !spirv.struct<Block, (f32 [0], !spirv.array<2 x f32, stride=16> [16]), Block>
    %both = spirv.CompositeConstruct %first, %second : (f32, f32) -> !spirv.array<2 x f32>
    %copy = spirv.mlir.addressof @copy : !spirv.ptr<!spirv.array<2 x f32>, Private>
    spirv.Store "Private" %copy, %both : !spirv.array<2 x f32>
    %index = spirv.mlir.addressof @index : !spirv.ptr<i32, Input>
    %i = spirv.Load "Input" %index : i32
    %element = spirv.AccessChain %copy[%i] : !spirv.ptr<!spirv.array<2 x f32>, Private>, i32 -> !spirv.ptr<f32, Private>
    %x = spirv.Load "Private" %element : f32
    %out = spirv.mlir.addressof @out : !spirv.ptr<f32, Output>
    spirv.Store "Output" %out, %first : f32
    spirv.Store "Output" %out, %x : f32
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main, @block, @copy, @index, @idle, @out, @silent
}
