// A name that the module lacks is a mistake.
// PASSES: spirv-set-spec-constants{wdith=1}
spirv.module Logical GLSL450 {
  spirv.SpecConstant @width spec_id(0) = 8 : i32
}
