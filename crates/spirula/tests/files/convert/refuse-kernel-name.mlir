// RUN: compile - --workgroup-size 1 --kernel kk
gpu.module @kernels {
  gpu.func @k(%data: memref<?xf32>, %n: index) kernel {

    gpu.return
  }
}
