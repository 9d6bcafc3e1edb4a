// RUN: opt --verify-roundtrip
func.func private @g(f32)
func.func @f(%p: i1, %k: i32) {
  %0 = ub.poison : f32
  %1 = func.constant @g : (f32) -> ()
  func.call_indirect %1(%0) : (f32) -> ()
  cf.assert %p, "it holds"
  cf.cond_br %p weights([1, 2]), ^a(%0 : f32), ^b
  ^a(%x: f32):
  cf.switch %k : i32, [default: ^b, -1: ^a(%x : f32), 7: ^c]
  ^b:
  cf.br ^a(%0 : f32)
  ^c:
  ub.unreachable
}
