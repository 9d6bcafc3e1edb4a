// RUN: translate --serialize-spirv --deserialize-spirv
// As in MLIR, each construct starts a block, and one translation works on the output of the other.
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, Linkage], []> {
  spirv.func @f(%c: i1, %n: i32, %p: !spirv.ptr<i32, Function>) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^then, ^end
    ^then:
      %one = spirv.Constant 1 : i32
      spirv.mlir.loop {
        spirv.Branch ^test(%n : i32)
      ^test(%i: i32):
        %more = spirv.SGreaterThan %i, %one : i32
        spirv.BranchConditional %more, ^step, ^done
      ^step:
        spirv.Store "Function" %p, %one : i32
        %next = spirv.ISub %i, %one : i32
        spirv.Branch ^test(%next : i32)
      ^done:
        spirv.mlir.merge
      }
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
