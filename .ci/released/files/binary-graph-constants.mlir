// RUN: export -
// A graph constant is one instruction, and so has one type.
spirv.module Logical Vulkan requires #spirv.vce<v1.6, [GraphARM, TensorsARM], [SPV_ARM_graph, SPV_ARM_tensors]> {
  spirv.ARM.Graph @g() -> (!spirv.arm.tensor<2xi32>, !spirv.arm.tensor<3xi32>) {
    %0 = spirv.ARM.GraphConstant {graph_constant_id = 7 : i32} : !spirv.arm.tensor<2xi32>
    %1 = spirv.ARM.GraphConstant {graph_constant_id = 7 : i32} : !spirv.arm.tensor<3xi32>
    spirv.ARM.GraphOutputs %0, %1 : !spirv.arm.tensor<2xi32>, !spirv.arm.tensor<3xi32>
  }
}
