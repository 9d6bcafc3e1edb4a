// A constant global, a constant tensor, a switch and a complex product.
// OUT: -1 -12 45
gpu.module @kernels {
  memref.global "private" constant @squares : memref<3xi8> = dense<[-1, 4, 9]>
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 3, 1, 1>} {
    %n0 = arith.constant 0 : i32
    %i = gpu.thread_id x
    %table = memref.get_global @squares : memref<3xi8>
    %square = memref.load %table[%i] : memref<3xi8>
    %halves = arith.constant dense<[0.5, 1.5, 2.5]> : tensor<3xf32>
    %half = tensor.extract %halves[%i] : tensor<3xf32>
    %real = arith.sitofp %square : i8 to f32
    %z = complex.create %real, %half : complex<f32>
    %squared = complex.mul %z, %z : complex<f32>
    %imaginary = complex.im %squared : complex<f32>
    %whole = arith.fptosi %imaginary : f32 to i32
    %r = scf.index_switch %i -> i32
    case 1 {
      %negated = arith.subi %n0, %whole : i32
      scf.yield %negated : i32
    }
    default {
      scf.yield %whole : i32
    }
    memref.store %r, %out[%i] : memref<?xi32>
    gpu.return
  }
}
