// RUN: export -
// A debug instruction about a value that is gone is left out. If another names it, no id is left undefined.
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  "spirv.CLDebug.DebugExpression"() <{operands = [#spirv.anchor<"gone">], sym_name = "unused"}> : () -> ()
  "spirv.CLDebug.DebugExpression"() <{operands = [#spirv.anchor<"gone">], sym_name = "used"}> : () -> ()
  "spirv.CLDebug.DebugExpression"() <{operands = [@used], sym_name = "user"}> : () -> ()
}
