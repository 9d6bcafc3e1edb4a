// Only the last variable goes: the others are indexed, volatile, passed on, or of a type that may only be stored.
// PASSES: spirv-promote-variables
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []> {
  spirv.func @g(%p: !spirv.ptr<i32, Function>) "None" {
    spirv.Return
  }
  spirv.func @f(%x: i32) -> i32 "None" {
    %indexed = spirv.Variable : !spirv.ptr<vector<2xi32>, Function>
    %watched = spirv.Variable : !spirv.ptr<i32, Function>
    %decorated = spirv.Variable {volatile} : !spirv.ptr<i32, Function>
    %passed = spirv.Variable : !spirv.ptr<i32, Function>
    %narrow = spirv.Variable : !spirv.ptr<!spirv.struct<(f16)>, Function>
    %unwritten = spirv.Variable : !spirv.ptr<i32, Function>
    %part = spirv.AccessChain %indexed[%x] : !spirv.ptr<vector<2xi32>, Function>, i32 -> !spirv.ptr<i32, Function>
    spirv.Store "Function" %watched, %x ["Volatile"] : i32
    spirv.FunctionCall @g(%passed) : (!spirv.ptr<i32, Function>) -> ()
    %r = spirv.Load "Function" %unwritten : i32
    spirv.ReturnValue %r : i32
  }
}
