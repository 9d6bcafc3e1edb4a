// RUN: export - | import -
// The bool type, a string and an import keep their decorations, and the bool stays one that a branch can take.
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, Linkage], [SPV_GOOGLE_user_type]> {
  "spirv.Name"() <{instruction_set = "GLSL.std.450"}> {user_type_google = "import"} : () -> ()
  "spirv.Name"() <{target = "text"}> {user_type_google = "string"} : () -> ()
  "spirv.Name"() <{name = "flag", target = i1}> {user_type_google = "type"} : () -> ()
  spirv.func @f() -> i1 "None" {
    %true = spirv.Constant true
    spirv.ReturnValue %true : i1
  }
}
