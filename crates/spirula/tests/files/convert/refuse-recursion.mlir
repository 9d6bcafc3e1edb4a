// RUN: compile - --workgroup-size 1
gpu.module @kernels {
  func.func @again() {
    func.call @again() : () -> ()
    return
  }
  gpu.func @k(%data: memref<?xf32>, %n: index) kernel {
    func.call @again() : () -> ()
    gpu.return
  }
}
