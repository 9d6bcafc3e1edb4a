// RUN: opt --verify-roundtrip
func.func @f(%v: vector<4xf32>, %k: vector<4xi1>, %n: vector<4xi32>, %m: memref<4x4xf32>, %i: index, %x: f32) {
  %0 = vector.broadcast %v : vector<4xf32> to vector<4x4xf32>
  %1 = vector.bitcast %v : vector<4xf32> to vector<8xi16>
  %2 = vector.shape_cast %v : vector<4xf32> to vector<2x2xf32>
  %3 = vector.extract %0[1, %i] : f32 from vector<4x4xf32>
  %4 = vector.insert %x, %v[-1] : f32 into vector<4xf32>
  %5 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %6 = vector.insert_strided_slice %5, %0 {offsets = [3, 2], strides = [1]} : vector<2xf32> into vector<4x4xf32>
  %7 = vector.from_elements %x, %x : vector<2xf32>
  %8:4 = vector.to_elements %v : vector<4xf32>
  %9 = vector.shuffle %v, %5 [5, 0, -1] : vector<4xf32>, vector<2xf32>
  %10 = vector.interleave %v, %v : vector<4xf32> -> vector<8xf32>
  %11:2 = vector.deinterleave %v : vector<4xf32> -> vector<2xf32>
  %12 = vector.transpose %0, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
  %13 = vector.step : vector<4xindex>
  %14 = vector.constant_mask [2] : vector<4xi1>
  %15 = vector.create_mask %i : vector<4xi1>
  %16 = vector.fma %v, %v, %v : vector<4xf32>
  %17 = vector.reduction <maxnumf>, %v, %x fastmath<nnan> : vector<4xf32> into f32
  %18 = vector.multi_reduction <add>, %0, %v [0] : vector<4x4xf32> to vector<4xf32>
  %19 = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} %0, %v, %v : vector<4x4xf32>, vector<4xf32> into vector<4xf32>
  %20 = vector.outerproduct %v, %v, %0 : vector<4xf32>, vector<4xf32>
  %21 = vector.load %m[%i, %i] {alignment = 16} : memref<4x4xf32>, vector<4xf32>
  vector.store %v, %m[%i, %i] : memref<4x4xf32>, vector<4xf32>
  %22 = vector.maskedload %m[%i, %i], %k, %v : memref<4x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i, %i], %k, %v : memref<4x4xf32>, vector<4xi1>, vector<4xf32>
  %23 = vector.expandload %m[%i, %i], %k, %v : memref<4x4xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%i, %i], %k, %v : memref<4x4xf32>, vector<4xi1>, vector<4xf32>
  %24 = vector.gather %m[%i, %i][%n], %k, %v : memref<4x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i, %i][%n], %k, %v : memref<4x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %25 = vector.transfer_read %m[%i, %i], %x, %k {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : memref<4x4xf32>, vector<4xf32>
  vector.transfer_write %v, %m[%i, %i] : vector<4xf32>, memref<4x4xf32>
  %26 = vector.type_cast %m : memref<4x4xf32> to memref<vector<4x4xf32>>
  vector.print %x : f32 punctuation <comma>
  vector.print str "done"
  return
}
