gpu.module @kernels {
  gpu.func @square(%data: memref<?xf32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %x = memref.load %data[%i] : memref<?xf32>
    %y = arith.mulf %x, %x : f32
    memref.store %y, %data[%i] : memref<?xf32>
    gpu.return
  }
}
