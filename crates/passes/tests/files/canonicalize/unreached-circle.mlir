// Code that nothing reaches may compute in a circle.
// PASSES: canonicalize
spirv.func @f(%p: !spirv.ptr<i32, Function>) "None" {
  %four = spirv.Constant 4 : i32
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^merge
  ^continue:
    %outside = spirv.UMod %a, %four : i32
    %a = spirv.UMod %b, %four : i32
    %b = spirv.UMod %a, %four : i32
    spirv.Store "Function" %p, %outside : i32
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
