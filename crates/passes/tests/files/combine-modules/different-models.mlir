// PASSES: test-spirv-module-combiner
module {
  spirv.module Logical GLSL450 {}
  spirv.module Logical Vulkan {}
}
