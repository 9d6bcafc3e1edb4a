// RUN: compile - --target-env vulkan1.3 | info -
// Matrices bring the Vulkan memory model, and each capability follows from a type or an op.
module {
  gpu.module @m {
    gpu.func @mma(%arg0: memref<16x16xf16>, %arg1: memref<16x16xf16>, %arg2: memref<16x16xf32>, %arg3: memref<16x32xsi8>, %arg4: memref<32x16xi32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      %c0 = arith.constant 0 : index
      %c4 = arith.constant 4 : index
      %c1 = arith.constant 1 : index
      %cst = arith.constant 0.000000e+00 : f32
      %0 = gpu.subgroup_mma_constant_matrix %cst : !gpu.mma_matrix<16x16xf32, "COp">
      %1 = scf.for %arg5 = %c0 to %c4 step %c1 iter_args(%arg6 = %0) -> (!gpu.mma_matrix<16x16xf32, "COp">) {
        %8 = gpu.subgroup_mma_load_matrix %arg0[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
        %9 = gpu.subgroup_mma_load_matrix %arg1[%c0, %c0] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
        %10 = gpu.subgroup_mma_compute %8, %9, %arg6 : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
        scf.yield %10 : !gpu.mma_matrix<16x16xf32, "COp">
      }
      %2 = gpu.subgroup_mma_elementwise  mulf %1, %0 : (!gpu.mma_matrix<16x16xf32, "COp">, !gpu.mma_matrix<16x16xf32, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
      gpu.subgroup_mma_store_matrix %2, %arg2[%c0, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf32, "COp">, memref<16x16xf32>
      gpu.barrier
      %3 = memref.atomic_rmw addf %cst, %arg2[%c0, %c0] : (f32, memref<16x16xf32>) -> f32
      %4 = gpu.subgroup_mma_load_matrix %arg3[%c0, %c0] {leadDimension = 32 : index} : memref<16x32xsi8> -> !gpu.mma_matrix<16x16xsi8, "AOp">
      %5 = gpu.subgroup_mma_load_matrix %arg3[%c0, %c0] {leadDimension = 32 : index} : memref<16x32xsi8> -> !gpu.mma_matrix<16x16xsi8, "BOp">
      %6 = gpu.subgroup_mma_load_matrix %arg4[%c0, %c0] {leadDimension = 16 : index} : memref<32x16xi32> -> !gpu.mma_matrix<16x16xi32, "COp">
      %7 = gpu.subgroup_mma_compute %4, %5, %6 : !gpu.mma_matrix<16x16xsi8, "AOp">, !gpu.mma_matrix<16x16xsi8, "BOp"> -> !gpu.mma_matrix<16x16xi32, "COp">
      gpu.subgroup_mma_store_matrix %7, %arg4[%c0, %c0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xi32, "COp">, memref<32x16xi32>
      gpu.printf "x %f %d\0A", %3, %c0 : f32, index
      gpu.return
    }
  }
}

