// Views of views, each of which only computes another offset and other strides.
// OUT: 47 37 27 4
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c9 = arith.constant 9 : index
    %cube = memref.expand_shape %in [[0, 1, 2]] output_shape [4, 4, 4] : memref<64xi32> into memref<4x4x4xi32>
    %two = memref.load %in[%c2] : memref<64xi32>
    %row = arith.index_cast %two : i32 to index
    %plane = memref.subview %cube[%row, 0, 1] [1, 4, 2] [1, 1, 2] : memref<4x4x4xi32> to memref<4x2xi32, strided<[4, 2], offset: ?>>
    %turned = memref.transpose %plane (a, b) -> (b, a) : memref<4x2xi32, strided<[4, 2], offset: ?>> to memref<2x4xi32, strided<[2, 4], offset: ?>>
    %a = memref.load %turned[%c1, %c3] : memref<2x4xi32, strided<[2, 4], offset: ?>>
    %flat = memref.collapse_shape %cube [[0, 1], [2]] : memref<4x4x4xi32> into memref<16x4xi32>
    %b = memref.load %flat[%c9, %c1] : memref<16x4xi32>
    %again = memref.reinterpret_cast %in to offset: [5], sizes: [3, 3], strides: [10, 2] : memref<64xi32> to memref<3x3xi32, strided<[10, 2], offset: 5>>
    %copy = memref.alloca() : memref<3x3xi32>
    memref.copy %again, %copy : memref<3x3xi32, strided<[10, 2], offset: 5>> to memref<3x3xi32>
    %c = memref.load %copy[%c2, %c1] : memref<3x3xi32>
    %size = memref.dim %out, %c0 : memref<?xi32>
    %d = arith.index_cast %size : index to i32
    memref.store %a, %out[%c0] : memref<?xi32>
    memref.store %b, %out[%c1] : memref<?xi32>
    memref.store %c, %out[%c2] : memref<?xi32>
    memref.store %d, %out[%c3] : memref<?xi32>
    gpu.return
  }
}
