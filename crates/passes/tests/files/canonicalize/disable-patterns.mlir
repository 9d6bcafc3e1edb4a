// PASSES: canonicalize{disable-patterns=UModSimplification}
spirv.func @f(%x: i32) -> i1 "None" {
  %four = spirv.Constant 4 : i32
  %a = spirv.UMod %x, %four : i32
  %b = spirv.UMod %a, %four : i32
  %same = spirv.IEqual %x, %b : i32
  %differs = spirv.LogicalNot %same : i1
  spirv.ReturnValue %differs : i1
}
