// RUN: compile - --workgroup-size 1
gpu.module @kernels {
  gpu.func @k(%data: memref<?xf32>, %n: index) kernel {
    %more = memref.alloca(%n) : memref<?xf32>
    gpu.return
  }
}
