// RUN: opt --split-input-file --lower-host-to-llvm
// What has no lowering is named.
spirv.module Logical GLSL450 {
}
// -----
func.func private @f() -> memref<4xf32>
// -----
module attributes {gpu.container_module} {
  gpu.module @k {
    gpu.func @go() kernel {
      gpu.return
    }
  }
  func.func @main(%n: index) {
    gpu.launch_func @k::@go blocks in (%n, %n, %n) threads in (%n, %n, %n)
    return
  }
}
