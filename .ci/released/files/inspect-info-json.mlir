// RUN: info --format json -
spirv.module Logical Vulkan {
  spirv.GlobalVariable @"in\"put" bind(0, 0) : !spirv.ptr<!spirv.arm.tensor<2x4xf32>, UniformConstant>
  spirv.ARM.Graph @net(%x: !spirv.arm.tensor<?x?xf32>) -> !spirv.arm.tensor<4xf32> attributes {entry_point = true} {
    %0 = spirv.ARM.GraphConstant {graph_constant_id = 3 : i32} : !spirv.arm.tensor<4xf32>
    spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<4xf32>
  }
}
