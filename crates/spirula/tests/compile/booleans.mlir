// An i1 takes a byte, and any byte but zero is true.
// OUT: 16777473 16777472
gpu.module @kernels {
  gpu.func @k(%in: memref<256xi1>, %out: memref<8xi1>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c2 = arith.constant 2 : index
    %i = gpu.thread_id x
    %at = arith.muli %i, %c2 : index
    %x = memref.load %in[%at] : memref<256xi1>
    %true = arith.constant true
    %y = arith.xori %x, %true : i1
    memref.store %y, %out[%i] : memref<8xi1>
    gpu.return
  }
}
