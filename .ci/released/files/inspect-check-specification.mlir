// RUN: check -
// MLIR's verifier accepts all of this. Each error is in the binary, and is shown at the op that it comes from.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @colour {location = 0 : i32} : !spirv.ptr<f32, Output>
  spirv.GlobalVariable @twice {aliased, restrict} : !spirv.ptr<f32, Workgroup>
  spirv.func @main() "None" {
    %colour = spirv.mlir.addressof @colour : !spirv.ptr<f32, Output>
    %one = spirv.Constant 1.0 : f32
    %is_less = spirv.FOrdLessThan %one, %one : f32
    spirv.BranchConditional %is_less, ^store, ^end
  ^store:
    spirv.Store "Output" %colour, %one : f32
    spirv.Branch ^end
  ^end:
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main
}
