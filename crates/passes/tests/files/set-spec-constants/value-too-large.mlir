// PASSES: spirv-set-spec-constants{0=300}
spirv.module Logical GLSL450 {
  spirv.SpecConstant @n spec_id(0) = 4 : i8
}
