// RUN: opt --verify-roundtrip
func.func @f(%i: index, %p: i1, %x: f32, %w: i32) {
  %0 = scf.for %j = %i to %i step %i iter_args(%sum = %x) -> f32 {
  scf.yield %sum : f32
  } {unroll = 4 : i32}
  scf.for unsigned %j = %w to %w step %w : i32 {}
  scf.if %p {} else {} {marked}
  %1 = scf.if %p -> f32 { scf.yield %x : f32 } else { scf.yield %0 : f32 }
  %2:2 = scf.while (%v = %x) : (f32) -> (f32, index) {
  scf.condition(%p) %v, %i : f32, index
  } do {
  ^bb0(%v: f32, %j: index):
  scf.yield %v : f32
  }
  scf.index_switch %i case 1 { scf.yield } default {}
  %3 = scf.execute_region -> f32 no_inline { scf.yield %x : f32 }
  %4 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%x) -> f32 {
  scf.reduce(%x : f32) {
  ^bb0(%l: f32, %r: f32):
  scf.reduce.return %l : f32
  }
  }
  scf.parallel (%j, %k) = (%i, %i) to (%i, %i) step (%i, %i) {}
  return
}
