// A type that only an execution mode names.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float16, FloatControls2], [SPV_KHR_float_controls2]>, #spirv.resource_limits<>>} {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  "spirv.ExecutionModeId"() <{execution_mode = #spirv.execution_mode<FPFastMathDefault>, fn = @main, values = [f16, 0 : i32]}> : () -> ()
}
