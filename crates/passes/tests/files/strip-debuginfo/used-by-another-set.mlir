// Debug instructions that another non-semantic set uses stay, with those that they need.
// PASSES: strip-debuginfo
spirv.module Logical GLSL450 {
  "spirv.ShaderDebug.DebugInfoNone"() <{sym_name = "unused"}> : () -> ()
  "spirv.ShaderDebug.DebugInfoNone"() <{sym_name = "inner"}> : () -> ()
  "spirv.ShaderDebug.DebugExpression"() <{operands = [@inner], sym_name = "outer"}> : () -> ()
  spirv.func @f() "None" {
    "spirv.ShaderDebug.DebugNoLine"() : () -> ()
    %0 = "spirv.ShaderDebug.DebugNoScope"() : () -> !spirv.Void
    "spirv.ExtInst"(%0) <{instruction = 1 : i32, instruction_set = "NonSemantic.Notes", operands = [@outer, unit]}> : (!spirv.Void) -> ()
    spirv.Return
  }
}
