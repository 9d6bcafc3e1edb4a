// RUN: opt '--spirv-attach-target=ver=v1.3 caps=Shader,GroupNonUniformArithmetic' --test-spirv-entry-point-abi=workgroup-size=16 --convert-gpu-to-spirv --spirv-lower-abi-attrs --spirv-update-vce
gpu.module @kernels {
  gpu.func @scale(%data: memref<16xf32>, %by: f32) kernel {
    %i = gpu.thread_id x
    %x = memref.load %data[%i] : memref<16xf32>
    %total = gpu.subgroup_reduce add %x : (f32) -> f32
    %y = arith.mulf %total, %by : f32
    gpu.barrier
    memref.store %y, %data[%i] : memref<16xf32>
    gpu.return
  }
}
