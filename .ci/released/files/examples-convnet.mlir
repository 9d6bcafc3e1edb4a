// A small convolutional network as an ARM graph of TOSA ops. It tells whether an 8x8 image has more vertical edges
// (class 0) or horizontal ones (class 1). To make a binary:
//
//   spirula opt --spirv-lower-abi-attrs examples/convnet.mlir -o convnet.spv

// Tensors are laid out as batch, height, width, channels.
!image = !spirv.arm.tensor<1x8x8x1xf32>
!filters = !spirv.arm.tensor<4x3x3x1xf32>
!edges = !spirv.arm.tensor<1x6x6x4xf32>
!pooled = !spirv.arm.tensor<1x3x3x4xf32>
!means = !spirv.arm.tensor<1x1x1x4xf32>
!weights = !spirv.arm.tensor<2x1x1x4xf32>
!votes = !spirv.arm.tensor<1x1x1x2xf32>
!scores = !spirv.arm.tensor<1x2xf32>
!class = !spirv.arm.tensor<1xi32>
!scalar = !spirv.arm.tensor<1xf32>
!pair = !spirv.arm.tensor<2xi32>
!padding = !spirv.arm.tensor<4xi32>

#needs = #spirv.vce<v1.6, [Shader, VulkanMemoryModel, TensorsARM, GraphARM], [SPV_ARM_tensors, SPV_ARM_graph]>

spirv.module Logical Vulkan requires #needs attributes {spirv.target_env = #spirv.target_env<#needs, #spirv.resource_limits<>>} {
  spirv.ARM.Graph @classify(%image: !image {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>})
      -> (!scores {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>},
          !class {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2)>}) attributes {entry_point = true} {
    %zero = spirv.Constant dense<0.0> : !scalar

    // Sobel filters, one for each way that an edge can face. An acc_type of 3 sums in f32.
    %filters = spirv.Constant dense<[
      [[[-1.0], [0.0], [1.0]], [[-2.0], [0.0], [2.0]], [[-1.0], [0.0], [1.0]]],
      [[[1.0], [0.0], [-1.0]], [[2.0], [0.0], [-2.0]], [[1.0], [0.0], [-1.0]]],
      [[[-1.0], [-2.0], [-1.0]], [[0.0], [0.0], [0.0]], [[1.0], [2.0], [1.0]]],
      [[[1.0], [2.0], [1.0]], [[0.0], [0.0], [0.0]], [[-1.0], [-2.0], [-1.0]]]]> : !filters
    %edges = "spirv.Tosa.Conv2D"(%image, %filters, %zero, %zero, %zero) <{
      pad = dense<0> : !padding, stride = dense<1> : !pair, dilation = dense<1> : !pair, acc_type = 3 : i32, local_bound = false
    }> : (!image, !filters, !scalar, !scalar, !scalar) -> !edges

    // ReLU6. A nan_mode of 1 passes a NaN on.
    %active = "spirv.Tosa.Clamp"(%edges) <{min_val = 0.0 : f32, max_val = 6.0 : f32, nan_mode = 1 : i32}> : (!edges) -> !edges
    %pooled = "spirv.Tosa.MaxPool2D"(%active) <{
      kernel = dense<2> : !pair, stride = dense<2> : !pair, pad = dense<0> : !padding, nan_mode = 1 : i32
    }> : (!edges) -> !pooled
    %means = "spirv.Tosa.AvgPool2D"(%pooled, %zero, %zero) <{
      kernel = dense<3> : !pair, stride = dense<1> : !pair, pad = dense<0> : !padding, acc_type = 3 : i32
    }> : (!pooled, !scalar, !scalar) -> !means

    // The fully connected layer is a 1x1 convolution.
    %weights = spirv.Constant dense<[[[[1.0, 1.0, 0.0, 0.0]]], [[[0.0, 0.0, 1.0, 1.0]]]]> : !weights
    %votes = "spirv.Tosa.Conv2D"(%means, %weights, %zero, %zero, %zero) <{
      pad = dense<0> : !padding, stride = dense<1> : !pair, dilation = dense<1> : !pair, acc_type = 3 : i32, local_bound = false
    }> : (!means, !weights, !scalar, !scalar, !scalar) -> !votes

    %shape = spirv.Constant dense<[1, 2]> : !pair
    %scores = "spirv.Tosa.Reshape"(%votes, %shape) : (!votes, !pair) -> !scores
    %class = "spirv.Tosa.ArgMax"(%scores) <{axis = 1 : i32, nan_mode = 1 : i32}> : (!scores) -> !class
    spirv.ARM.GraphOutputs %scores, %class : !scores, !class
  }
}
