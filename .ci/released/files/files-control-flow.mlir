// The product after the selection does not dominate the continue block, which an exit also reaches.
// PASSES: cse,canonicalize
spirv.func @continue(%c: i1, %x: i32, %p: !spirv.ptr<i32, Function>) "None" {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.BranchConditional %c, ^body, ^merge
  ^body:
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^skip, ^on
    ^skip:
      "spirv.mlir.continue"(%x) : (i32) -> ()
    ^on:
      spirv.mlir.merge
    }
    %a = spirv.IMul %x, %x : i32
    spirv.Store "Function" %p, %a : i32
    spirv.Branch ^next(%a : i32)
  ^next(%unused: i32):
    %b = spirv.IMul %x, %x : i32
    spirv.Store "Function" %p, %b : i32
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
// -----
// A continue block and a merge block stay though nothing reaches them.
// PASSES: canonicalize
spirv.func @unreached() "None" {
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Return
  ^lost:
    spirv.Branch ^next
  ^next:
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge
  }
  spirv.Unreachable
}
// -----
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
// -----
// A variable is set anew in each round, and the first half of a split continue block stays the target.
// PASSES: inline
spirv.module Logical GLSL450 {
  spirv.func @count() "None" attributes {sym_visibility = "private"} {
    %start = spirv.Constant 5 : i32
    %v = spirv.Variable init(%start) : !spirv.ptr<i32, Function>
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
  spirv.func @main(%c: i1) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^body, ^next
    ^body:
      spirv.BranchConditional %c, ^merge, ^next
    ^next:
      spirv.FunctionCall @count() : () -> ()
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
// -----
// Recursion stays, and a sampled image is made again in the block that uses it.
// PASSES: inline
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.module Logical GLSL450 {
  spirv.func @ping() "None" {
    spirv.FunctionCall @pong() : () -> ()
    spirv.Return
  }
  spirv.func @pong() "None" {
    spirv.FunctionCall @ping() : () -> ()
    spirv.Return
  }
  spirv.func @split() "None" attributes {sym_visibility = "private"} {
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
  spirv.func @main(%image: !image, %sampler: !spirv.Sampler, %at: vector<2xf32>) "None" {
    %both = "spirv.SampledImage"(%image, %sampler) : (!image, !spirv.Sampler) -> !spirv.sampled_image<!image>
    spirv.FunctionCall @split() : () -> ()
    %texel = spirv.ImageSampleImplicitLod %both, %at : !spirv.sampled_image<!image>, vector<2xf32> -> vector<4xf32>
    spirv.Return
  }
}
