gpu.module @kernels {
  gpu.func @hello() kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %square = arith.muli %i, %i : index
    gpu.printf "%u squared is %u\n", %i, %square : index, index
    gpu.return
  }
}
