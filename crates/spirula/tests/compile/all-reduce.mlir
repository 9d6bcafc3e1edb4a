// Reductions over a workgroup whose size is no power of two. The region keeps the order of its terms.
// OUT: 104 104 104 104 104
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 5, 1, 1>} {
    %n10 = arith.constant 10 : i32
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<64xi32>
    %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
    %last = gpu.all_reduce %x uniform {
    ^bb0(%earlier: i32, %later: i32):
      gpu.yield %later : i32
    } : (i32) -> i32
    %tens = arith.muli %sum, %n10 : i32
    %both = arith.addi %tens, %last : i32
    memref.store %both, %out[%i] : memref<?xi32>
    gpu.return
  }
}
