// RUN: opt --lower-host-to-llvm
// A launch, and each kind of op around it that has a lowering.
module attributes {gpu.container_module} {
  spirv.module @__spv__k Logical GLSL450 {
    spirv.GlobalVariable @a bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.array<6 x f32, stride=4> [0])>, StorageBuffer>
    spirv.GlobalVariable @b bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x i32, stride=4> [0])>, StorageBuffer>
    spirv.func @go() "None" {
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @go
  }
  gpu.module @k {
    gpu.func @go(%a: memref<2x3xf32>, %b: memref<4xi32>) kernel {
      gpu.return
    }
  }
  func.func @main(%in: memref<4xi32>, %n: index) -> f32 {
    %a = memref.alloc() : memref<2x3xf32>
    %one = arith.constant 1 : index
    %x = arith.constant 2.0 : f32
    %d = memref.cast %a : memref<2x3xf32> to memref<?x?xf32>
    call @fill(%d, %x) : (memref<?x?xf32>, f32) -> ()
    %m = arith.addi %n, %one : index
    memref.store %x, %a[%m, %n] : memref<2x3xf32>
    gpu.launch_func @k::@go blocks in (%one, %one, %one) threads in (%one, %one, %one) args(%a : memref<2x3xf32>, %in : memref<4xi32>)
    %u = memref.cast %in : memref<4xi32> to memref<*xi32>
    call @print(%u) : (memref<*xi32>) -> ()
    %y = memref.load %d[%one, %n] : memref<?x?xf32>
    %dy = memref.alloc(%n) : memref<?x2xi8>
    memref.dealloc %a : memref<2x3xf32>
    return %y : f32
  }
  func.func private @fill(memref<?x?xf32>, f32)
  func.func private @print(memref<*xi32>)
}
