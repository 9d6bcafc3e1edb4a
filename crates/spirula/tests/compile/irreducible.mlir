// A helper whose cycle has two ways in, and a loop that runs no round.
// OUT: 1014 21 20 23
gpu.module @kernels {
  func.func @wander(%x: i32) -> i32 {
    %one = arith.constant 1 : i32
    %limit = arith.constant 12 : i32
    %is_odd = arith.trunci %x : i32 to i1
    cf.cond_br %is_odd, ^double(%x : i32), ^step(%x : i32)
  ^step(%a: i32):
    %b = arith.addi %a, %one : i32
    cf.br ^double(%b : i32)
  ^double(%c: i32):
    %twice = arith.addi %c, %c : i32
    %d = arith.addi %twice, %x : i32
    %is_done = arith.cmpi sgt, %d, %limit : i32
    cf.cond_br %is_done, ^done, ^step(%d : i32)
  ^done:
    return %d : i32
  }
  gpu.func @k(%in: memref<64xi32>, %out: memref<?xi32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %c1 = arith.constant 1 : index
    %n1000 = arith.constant 1000 : i32
    %i = gpu.thread_id x
    %x = memref.load %in[%i] : memref<64xi32>
    %y = func.call @wander(%x) : (i32) -> i32
    %z = scf.for %k = %i to %c1 step %c1 iter_args(%so_far = %y) -> i32 {
      %more = arith.addi %so_far, %n1000 : i32
      scf.yield %more : i32
    }
    memref.store %z, %out[%i] : memref<?xi32>
    gpu.return
  }
}
