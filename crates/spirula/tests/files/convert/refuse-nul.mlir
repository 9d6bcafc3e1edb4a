// RUN: compile - --workgroup-size 1
gpu.module @kernels {
  gpu.func @k() kernel {
    gpu.printf "one\00two"
    gpu.return
  }
}
