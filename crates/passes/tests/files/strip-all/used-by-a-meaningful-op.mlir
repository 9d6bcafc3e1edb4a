// What an instruction of a set with meaning uses stays, with what that needs. The rest goes.
// PASSES: strip-all
spirv.module Logical GLSL450 {
  "spirv.ShaderDebug.DebugInfoNone"() <{sym_name = "unused"}> : () -> ()
  "spirv.ShaderDebug.DebugInfoNone"() <{sym_name = "inner"}> : () -> ()
  "spirv.ShaderDebug.DebugExpression"() <{operands = [@inner], sym_name = "outer"}> : () -> ()
  spirv.func @f() "None" {
    "spirv.ShaderDebug.DebugNoLine"() : () -> ()
    %0 = "spirv.ShaderDebug.DebugNoScope"() : () -> !spirv.Void
    "spirv.ExtInst"(%0) <{instruction = 1 : i32, instruction_set = "Vendor.Notes", operands = [@outer, unit]}> : (!spirv.Void) -> ()
    spirv.Return
  }
}
