// RUN: translate --test-spirv-roundtrip-debug --mlir-print-debuginfo --mlir-print-local-scope
// As in MLIR, a replicated zero tensor is written as a null, and a function has no line.
spirv.module Logical Vulkan requires #spirv.vce<v1.6, [Linkage, TensorsARM], [SPV_ARM_tensors]> {
  spirv.func @f() -> !spirv.arm.tensor<2x3xi32> "None" {
    %0 = spirv.EXT.ConstantCompositeReplicate [0 : i32] : !spirv.arm.tensor<2x3xi32>
    spirv.ReturnValue %0 : !spirv.arm.tensor<2x3xi32>
  }
}
