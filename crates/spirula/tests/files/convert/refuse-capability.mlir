// RUN: compile - --workgroup-size 1 --target-env '#spirv.vce<v1.3, [Shader, GroupNonUniform], []>'
gpu.module @kernels {
  gpu.func @k(%data: memref<?xf32>, %n: index) kernel {
    %lane = gpu.lane_id
    %x = memref.load %data[%lane] : memref<?xf32>
    %y = gpu.subgroup_reduce add %x : (f32) -> f32
    gpu.return
  }
}
