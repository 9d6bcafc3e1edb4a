// A loop swaps two buffers, so which one an access means shows only when it runs.
// OUT: 12 16 12 8
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) workgroup(%left: memref<4xi32, 3>, %right: memref<4xi32, 3>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<64xi32>
    memref.store %x, %left[%i] : memref<4xi32, 3>
    %last:2 = scf.for %round = %c0 to %c3 step %c1 iter_args(%from = %left, %to = %right) -> (memref<4xi32, 3>, memref<4xi32, 3>) {
      gpu.barrier
      %next = affine.apply affine_map<(i) -> ((i + 1) mod 4)>(%i)
      %own = memref.load %from[%i] : memref<4xi32, 3>
      %other = memref.load %from[%next] : memref<4xi32, 3>
      %sum = arith.addi %own, %other : i32
      memref.store %sum, %to[%i] : memref<4xi32, 3>
      scf.yield %to, %from : memref<4xi32, 3>, memref<4xi32, 3>
    }
    %y = memref.load %last#0[%i] : memref<4xi32, 3>
    memref.store %y, %out[%i] : memref<?xi32>
    gpu.return
  }
}
