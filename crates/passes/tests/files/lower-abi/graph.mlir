// The arguments and results of a graph become globals.
// PASSES: spirv-lower-abi-attrs
!tensor = !spirv.arm.tensor<4xf32>
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.6, [GraphARM], []>, #spirv.resource_limits<>>} {
  spirv.ARM.Graph @copy(%in: !tensor {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) -> (!tensor {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) attributes {entry_point = true} {
    spirv.ARM.GraphOutputs %in : !tensor
  }
}
