// RUN: export - | import -
// A non-semantic instruction may name any id: a label before or after it is written, an import, a decoration group.
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader, Linkage], []> {
  "spirv.ExtInst"() <{instruction = 1 : i32, instruction_set = "NonSemantic.Notes", operands = [#spirv.instruction_set<"GLSL.std.450">, #spirv.decoration_group], sym_name = "top"}> : () -> ()
  spirv.func @f() "None" {
    "spirv.ExtInst"() <{instruction = 2 : i32, instruction_set = "NonSemantic.Notes", operands = [#spirv.anchor<"entry">]}> : () -> ()
    spirv.Branch ^end {debug.anchor = "entry"}
  ^end:
    "spirv.ExtInst"() <{instruction = 3 : i32, instruction_set = "NonSemantic.Notes", operands = [#spirv.anchor<"entry">, #spirv.anchor<"end">]}> : () -> ()
    // This one goes with the block that it was about.
    "spirv.ExtInst"() <{instruction = 4 : i32, instruction_set = "NonSemantic.Notes", operands = [#spirv.anchor<"gone">]}> : () -> ()
    spirv.Return {debug.anchor = "end", debug.block = "last"}
  }
  "spirv.ExtInst"() <{instruction = 5 : i32, instruction_set = "NonSemantic.Notes", operands = [#spirv.anchor<"end">], sym_name = "after"}> : () -> ()
}
