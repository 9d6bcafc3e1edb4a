// RUN: opt --verify-roundtrip
func.func @f(%x: f32, %w: i32, %h: f16, %m: memref<16x16xf16>, %i: index) {
  %0 = gpu.thread_id y upper_bound 8
  %1 = gpu.block_id y upper_bound 8
  %2 = gpu.block_dim y upper_bound 8
  %3 = gpu.grid_dim y upper_bound 8
  %4 = gpu.global_id y upper_bound 8
  %5 = gpu.cluster_id y upper_bound 8
  %6 = gpu.cluster_dim y upper_bound 8
  %7 = gpu.cluster_block_id y upper_bound 8
  %8 = gpu.cluster_dim_blocks y upper_bound 8
  %9 = gpu.subgroup_id : index
  %10 = gpu.subgroup_size : index
  %11 = gpu.num_subgroups : index
  %12 = gpu.lane_id
  gpu.barrier
  %13:2 = gpu.shuffle xor %x, %w, %w : f32
  %14:2 = gpu.rotate %x, 1, 4 : f32
  %15 = gpu.subgroup_broadcast %x, specific_lane %w : f32
  %16 = gpu.all_reduce add %x {} : (f32) -> f32
  %17 = gpu.all_reduce %x uniform {
  ^bb0(%l: f32, %r: f32):
  gpu.yield %l : f32
  } : (f32) -> f32
  %18 = gpu.subgroup_reduce mul %x uniform cluster(size = 4, stride = 2) : (f32) -> f32
  gpu.printf "%f\n", %x : f32
  %a = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
  %b = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "BOp">
  %c = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "COp">
  %d = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  %e = gpu.subgroup_mma_elementwise negatef %d : (!gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
  %f = gpu.subgroup_mma_extract_thread_local %e[%i] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
  %g = gpu.subgroup_mma_insert_thread_local %f, %e[%i] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  gpu.subgroup_mma_store_matrix %g, %m[%i, %i] {leadDimension = 16 : index, transpose} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>
  return
}
