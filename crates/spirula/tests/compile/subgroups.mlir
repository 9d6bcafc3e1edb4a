// Exchanges among four lanes, which lie in one subgroup on any device.
// NEEDS CAPABILITIES
// OUT: 12213 23413 30213 91413
gpu.module @kernels {
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %n1 = arith.constant 1 : i32
    %n4 = arith.constant 4 : i32
    %n9 = arith.constant 9 : i32
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<64xi32>
    %down, %valid = gpu.shuffle down %x, %n1, %n4 : i32
    %a = arith.select %valid, %down, %n9 : i32
    %turned, %inside = gpu.rotate %x, 2, 4 : i32
    %pair = gpu.subgroup_reduce add %x cluster(size = 2, stride = 2) : (i32) -> i32
    %first = gpu.subgroup_broadcast %a, first_active_lane : i32
    %any = gpu.subgroup_reduce or %x : (i32) -> i32
    %digits = vector.from_elements %a, %turned, %pair, %first, %any : vector<5xi32>
    %weights = arith.constant dense<[10000, 1000, 100, 10, 1]> : vector<5xi32>
    %weighted = arith.muli %digits, %weights : vector<5xi32>
    %number = vector.reduction <add>, %weighted : vector<5xi32> into i32
    memref.store %number, %out[%i] : memref<?xi32>
    gpu.return
  }
}
