// RUN: run - --arg 0=zeros:1 --arg 1=zeros:8
// This is how a binary reads that leaves an input out.
!t = !spirv.arm.tensor<2xi32>
spirv.module Logical Vulkan {
  spirv.ARM.Graph @main(%unread: !spirv.arm.tensor<1xi8>, %x: !t) -> (!t, !t) {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %0 = "spirv.GraphInputARM"(%one) : (i32) -> !t
    %1 = "spirv.Tosa.BitwiseNot"(%0) : (!t) -> !t
    "spirv.OpGraphSetOutputARM"(%1, %one) : (!t, i32) -> ()
    "spirv.OpGraphSetOutputARM"(%0, %zero) : (!t, i32) -> ()
    "spirv.GraphEndARM"() : () -> ()
  }
}
