// An id that the module lacks is passed over, and the others are set.
// PASSES: spirv-set-spec-constants{9=1,0=64}
spirv.module Logical GLSL450 {
  spirv.SpecConstant @width spec_id(0) = 8 : i32
}
