// RUN: export -
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.func @f() "None" {
    "spirv.ExtInst"() <{instruction = 1 : i32, instruction_set = "Vendor.Math", operands = [#spirv.anchor<"entry">]}> : () -> ()
    spirv.Return {debug.anchor = "entry"}
  }
}
