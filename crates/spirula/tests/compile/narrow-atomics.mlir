// Bytes that share a word are changed atomically by several invocations.
// OUT: 753972344 1513889400
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi8>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c4 = arith.constant 4 : index
    %n30 = arith.constant 30 : i32
    %i = gpu.thread_id x
    %lane = arith.remui %i, %c4 : index
    %x = memref.load %in[%i] : memref<64xi32>
    %big = arith.muli %x, %n30 : i32
    %byte = arith.trunci %big : i32 to i8
    %old = memref.atomic_rmw addi %byte, %out[%lane] : (i8, memref<?xi8>) -> i8
    %high = arith.addi %lane, %c4 : index
    %before = memref.atomic_rmw maxs %byte, %out[%high] : (i8, memref<?xi8>) -> i8
    gpu.return
  }
}
