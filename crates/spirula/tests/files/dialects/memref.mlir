// RUN: opt --verify-roundtrip
memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]>
memref.global @scratch : memref<2xf32> = uninitialized {alignment = 8}
func.func @f(%m: memref<4x4xf32>, %b: memref<64xi8>, %i: index, %x: f32, %s: memref<1xi32>) {
  %0 = memref.load %m[%i, %i] {nontemporal = true} : memref<4x4xf32>
  memref.store %x, %m[%i, %i] : memref<4x4xf32>
  %1 = memref.atomic_rmw maximumf %x, %m[%i, %i] : (f32, memref<4x4xf32>) -> f32
  %2 = memref.generic_atomic_rmw %m[%i, %i] : memref<4x4xf32> {
  ^bb0(%old: f32):
  memref.atomic_yield %old : f32
  }
  memref.copy %m, %m : memref<4x4xf32> to memref<4x4xf32>
  %3 = memref.alloc(%i)[%i] {alignment = 64} : memref<?xf16, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
  %4 = memref.alloca() : memref<2xi1, 6>
  %5 = memref.realloc %b(%i) : memref<64xi8> to memref<?xi8>
  memref.dealloc %5 : memref<?xi8>
  %6 = memref.alloca_scope -> f32 { memref.alloca_scope.return %x : f32 }
  %7 = memref.get_global @table : memref<2xf32>
  %8 = memref.dim %m, %i : memref<4x4xf32>
  %9 = memref.rank %m : memref<4x4xf32>
  %10 = memref.extract_aligned_pointer_as_index %m : memref<4x4xf32> -> index
  %11:6 = memref.extract_strided_metadata %m : memref<4x4xf32> -> memref<f32>, index, index, index, index, index
  %12 = memref.cast %m : memref<4x4xf32> to memref<?x4xf32, affine_map<(i, j) -> (i * 4 + j)>>
  %13 = memref.memory_space_cast %m : memref<4x4xf32> to memref<4x4xf32, 1>
  %14 = memref.subview %m[1, %i] [1, 2] [1, 2] : memref<4x4xf32> to memref<2xf32, strided<[2], offset: ?>>
  %15 = memref.reinterpret_cast %m to offset: [%i], sizes: [4], strides: [1] : memref<4x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  %16 = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32> into memref<16xf32>
  %17 = memref.expand_shape %16 [[0, 1]] output_shape [2, 8] : memref<16xf32> into memref<2x8xf32>
  %18 = memref.view %b[%i][] : memref<64xi8> to memref<4xf32>
  %19 = memref.reshape %m(%s) : (memref<4x4xf32>, memref<1xi32>) -> memref<16xf32>
  %20 = memref.transpose %m (i, j) -> (j, i) : memref<4x4xf32> to memref<4x4xf32, strided<[1, 4]>>
  %21 = memref.assume_alignment %m, 16 : memref<4x4xf32>
  return
}
