// Sums each row of a matrix of any size, with a workgroup for each row.
gpu.module @kernels {
  gpu.func @row_sums(%matrix: memref<?x?xf32>, %sums: memref<?xf32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %one = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %row = gpu.block_id x
    %first = gpu.thread_id x
    %step = gpu.block_dim x
    %columns = memref.dim %matrix, %one : memref<?x?xf32>
    %part = scf.for %column = %first to %columns step %step iter_args(%sum = %zero) -> f32 {
      %x = memref.load %matrix[%row, %column] : memref<?x?xf32>
      %more = arith.addf %sum, %x : f32
      scf.yield %more : f32
    }
    %total = gpu.all_reduce add %part uniform {} : (f32) -> f32
    %leader = arith.cmpi ult, %first, %one : index
    scf.if %leader {
      memref.store %total, %sums[%row] : memref<?xf32>
    }
    gpu.return
  }
}
