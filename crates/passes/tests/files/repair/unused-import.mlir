// To import a non-semantic set takes the extension, even if none of its instructions is used.
// PASSES: spirv-repair
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  "spirv.ExtInstImport"() {instruction_set = "NonSemantic.Other"} : () -> ()
}
