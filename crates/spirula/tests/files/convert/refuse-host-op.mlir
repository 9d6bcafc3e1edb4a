// RUN: compile - --workgroup-size 1
gpu.module @kernels {
  gpu.func @k(%data: memref<?xf32>, %n: index) kernel {
    gpu.wait
    gpu.return
  }
}
