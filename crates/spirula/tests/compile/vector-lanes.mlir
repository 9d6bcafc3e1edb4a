// Elements at places that are known only when the kernel runs, and a cast of their bits.
// OUT: 117835025 117838340
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c17 = arith.constant 17 : index
    %i = gpu.thread_id x
    %long = vector.load %in[%c0] : memref<64xi32>, vector<20xi32>
    %at = arith.addi %i, %c17 : index
    %a = vector.extract %long[%at] : i32 from vector<20xi32>
    %short = vector.extract_strided_slice %long {offsets = [4], sizes = [4], strides = [1]} : vector<20xi32> to vector<4xi32>
    %changed = vector.insert %a, %short[%i] : i32 into vector<4xi32>
    %bytes = arith.trunci %changed : vector<4xi32> to vector<4xi8>
    %word = vector.bitcast %bytes : vector<4xi8> to vector<1xi32>
    vector.store %word, %out[%i] : memref<?xi32>, vector<1xi32>
    gpu.return
  }
}
