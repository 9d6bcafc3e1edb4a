// Float atomics on a buffer and on workgroup memory, and one with a region.
// OUT: 1113587712 1157627904
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xf32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %i = gpu.thread_id x
    %shared = memref.alloc() : memref<2xf32, #gpu.address_space<workgroup>>
    %is_first = arith.cmpi eq, %i, %c0 : index
    %one = arith.constant 1.0 : f32
    scf.if %is_first {
      memref.store %one, %shared[%c0] : memref<2xf32, #gpu.address_space<workgroup>>
      memref.store %one, %shared[%c1] : memref<2xf32, #gpu.address_space<workgroup>>
    }
    gpu.barrier
    %x = memref.load %in[%i] : memref<64xi32>
    %f = arith.sitofp %x : i32 to f32
    %a = memref.atomic_rmw maximumf %f, %shared[%c0] : (f32, memref<2xf32, #gpu.address_space<workgroup>>) -> f32
    %b = memref.generic_atomic_rmw %shared[%c1] : memref<2xf32, #gpu.address_space<workgroup>> {
    ^bb0(%old: f32):
      %twice = arith.addf %old, %old : f32
      memref.atomic_yield %twice : f32
    }
    gpu.barrier
    %most = memref.load %shared[%c0] : memref<2xf32, #gpu.address_space<workgroup>>
    %power = memref.load %shared[%c1] : memref<2xf32, #gpu.address_space<workgroup>>
    %c = memref.atomic_rmw addf %most, %out[%c0] : (f32, memref<?xf32>) -> f32
    %d = memref.atomic_rmw addf %power, %out[%c1] : (f32, memref<?xf32>) -> f32
    gpu.return
  }
}
