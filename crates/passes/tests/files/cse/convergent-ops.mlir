// Fewer invocations reach the second sum, so it is another value. A non-uniform index stays marked.
// PASSES: canonicalize,cse
spirv.func @convergent(%c: i1, %x: i32, %p: !spirv.ptr<i32, Function>) "None" {
  %zero = spirv.Constant 0 : i32
  %index = spirv.IAdd %x, %zero {non_uniform} : i32
  %all = spirv.GroupIAdd <Subgroup> <Reduce> %index : i32
  spirv.Store "Function" %p, %all : i32
  spirv.BranchConditional %c, ^some, ^end
^some:
  %part = spirv.GroupIAdd <Subgroup> <Reduce> %index : i32
  spirv.Store "Function" %p, %part : i32
  spirv.Branch ^end
^end:
  spirv.Return
}
