// An extension that is added may need a later version.
// PASSES: spirv-repair
spirv.module Logical Vulkan requires #spirv.vce<v1.0, [Shader, Linkage], []> {
}
