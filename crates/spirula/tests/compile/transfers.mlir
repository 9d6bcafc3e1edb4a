// A transposed read with padding, a contraction, and a masked write.
// OUT: 106 600 1 2 0 10 4
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c5 = arith.constant 5 : index
    %c7 = arith.constant 7 : index
    %n100 = arith.constant 100 : i32
    %grid = memref.expand_shape %in [[0, 1]] output_shape [8, 8] : memref<64xi32> into memref<8x8xi32>
    %a = vector.transfer_read %grid[%c0, %c7], %n100 {permutation_map = affine_map<(r, c) -> (c, r)>} : memref<8x8xi32>, vector<2x3xi32>
    %b = vector.load %in[%c1] : memref<64xi32>, vector<3xi32>
    %zeros = arith.constant dense<0> : vector<2xi32>
    %product = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, affine_map<(m, k) -> (m)>], iterator_types = ["parallel", "reduction"]} %a, %b, %zeros : vector<2x3xi32>, vector<3xi32> into vector<2xi32>
    vector.store %product, %out[%c0] : memref<?xi32>, vector<2xi32>
    %turned = vector.transpose %a, [1, 0] : vector<2x3xi32> to vector<3x2xi32>
    %least = vector.multi_reduction <minsi>, %turned, %b [1] : vector<3x2xi32> to vector<3xi32>
    %mask = vector.create_mask %c2 : vector<3xi1>
    vector.transfer_write %least, %out[%c2], %mask : vector<3xi32>, memref<?xi32>
    %steps = arith.constant dense<[9, 3, 30]> : vector<3xi32>
    %gathered = vector.gather %in[%c1] [%steps], %mask, %b : memref<64xi32>, vector<3xi32>, vector<3xi1>, vector<3xi32> into vector<3xi32>
    vector.transfer_write %gathered, %out[%c5] : vector<3xi32>, memref<?xi32>
    gpu.return
  }
}
