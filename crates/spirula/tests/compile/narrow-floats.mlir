// Each op on a 16-bit float rounds, whether the target has that type or not.
// OUT: 1132488704 1132488704 1132554241 1132619778
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xvector<2xf16>>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<64xi32>
    %half = arith.sitofp %x : i32 to f16
    %large = arith.constant 2048.0 : f16
    %sum = arith.addf %half, %large : f16
    %brain = arith.sitofp %x : i32 to bf16
    %big = arith.constant 256.0 : bf16
    %total = arith.addf %brain, %big : bf16
    %bits = arith.bitcast %total : bf16 to f16
    %pair = vector.from_elements %sum, %bits : vector<2xf16>
    memref.store %pair, %out[%i] : memref<?xvector<2xf16>>
    gpu.return
  }
}
