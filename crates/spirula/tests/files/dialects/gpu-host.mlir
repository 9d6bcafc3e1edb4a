// RUN: opt --verify-roundtrip
module attributes {gpu.container_module} {
gpu.binary @compiled <#gpu.select_object<1>> [#gpu.object<#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>, "ab">, #gpu.object<#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>, properties = {fast}, bin = "cd">]
gpu.module @kernels [#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>] {
  gpu.func @k(%m: memref<?xf32>) workgroup(%w : memref<8xf32, 3> {some.mark}) private(%p : memref<1xi32, #gpu.address_space<private>>) kernel {
    %0 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    gpu.return
  }
}
func.func @f(%m: memref<?xf32>, %u: memref<*xf32>, %n: index, %x: f32, %w: i32) {
  %0 = gpu.wait async
  %1:2 = gpu.alloc async [%0] (%n) : memref<?xf32>
  %2 = gpu.alloc host_shared () : memref<4xf32>
  %3 = gpu.memcpy async [%1#1] %1#0, %m : memref<?xf32>, memref<?xf32>
  gpu.memset %m, %x : memref<?xf32>, f32
  %4 = gpu.launch_func async [%3] @kernels::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%m : memref<?xf32>)
  gpu.launch_func @compiled::@k clusters in (%w, %w, %w) blocks in (%w, %w, %w) threads in (%w, %w, %w) : i32 dynamic_shared_memory_size %w
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %n, %gz = %n) threads(%tx, %ty, %tz) in (%sx = %n, %sy = %n, %sz = %n) workgroup(%shared : memref<2xf32, 3>) {
  gpu.terminator
  }
  gpu.wait [%4]
  gpu.wait
  gpu.dealloc %m : memref<?xf32>
  gpu.host_register %u : memref<*xf32>
  gpu.host_unregister %u : memref<*xf32>
  gpu.set_default_device %w
  return
}
}
