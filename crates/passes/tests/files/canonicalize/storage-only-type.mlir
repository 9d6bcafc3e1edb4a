// A type that may only be stored cannot be selected.
// PASSES: canonicalize,spirv-canonicalize-gl
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, StorageBuffer16BitAccess], []> {
  spirv.func @f(%c: i1, %p: !spirv.ptr<i16, StorageBuffer>, %i: i32, %j: i32) "None" {
    %x = spirv.UConvert %i : i32 to i16
    %y = spirv.UConvert %j : i32 to i16
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^yes, ^no
    ^yes:
      spirv.Store "StorageBuffer" %p, %x : i16
      spirv.Branch ^merge
    ^no:
      spirv.Store "StorageBuffer" %p, %y : i16
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
