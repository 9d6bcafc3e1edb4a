// RUN: compile - --workgroup-size 1
gpu.module @kernels {
  gpu.func @k(%data: memref<?xf32>, %n: index) kernel {
    %last = scf.for %i = %n to %n step %n iter_args(%old = %data) -> memref<?xf32> {
      %new = memref.alloca() : memref<4xf32>
      %open = memref.cast %new : memref<4xf32> to memref<?xf32>
      scf.yield %open : memref<?xf32>
    }
    gpu.return
  }
}
