// RUN: export -
// An op without a result has no id for an anchor to name.
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  spirv.func @f() "None" {
    "spirv.Nop"() {debug.anchor = "nothing"} : () -> ()
    spirv.Return
  }
  "spirv.ExtInst"() <{instruction = 1 : i32, instruction_set = "NonSemantic.Notes", operands = [#spirv.anchor<"nothing">], sym_name = "note"}> : () -> ()
}
