// No phi may hold a sampler, and a parameter's decoration would be lost.
// PASSES: inline{default-pipeline=}
spirv.module Logical GLSL450 {
  spirv.func @pass(%s: !spirv.Sampler) -> !spirv.Sampler "None" {
    spirv.Branch ^next
  ^next:
    spirv.ReturnValue %s : !spirv.Sampler
  }
  spirv.func @poll(%p: !spirv.ptr<i32, Private> {spirv.decoration = #spirv.decoration<Volatile>}) "None" {
    %x = spirv.Load "Private" %p : i32
    spirv.Return
  }
  spirv.func @f(%s: !spirv.Sampler, %p: !spirv.ptr<i32, Private>) "None" {
    %t = spirv.FunctionCall @pass(%s) : (!spirv.Sampler) -> !spirv.Sampler
    spirv.FunctionCall @poll(%p) : (!spirv.ptr<i32, Private>) -> ()
    spirv.Return
  }
}
