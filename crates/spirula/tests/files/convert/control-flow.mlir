// RUN: opt --convert-scf-to-spirv --convert-cf-to-spirv
func.func @halve(%start: i32, %wanted: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.cond_br %wanted, ^search, ^done(%start : i32)
^search:
  %end = scf.while (%x = %start) : (i32) -> i32 {
    %is_large = arith.cmpi ugt, %x, %one : i32
    scf.condition(%is_large) %x : i32
  } do {
  ^bb0(%x: i32):
    %next = scf.if %wanted -> i32 {
      %half = arith.shrui %x, %one : i32
      scf.yield %half : i32
    } else {
      scf.yield %one : i32
    }
    scf.yield %next : i32
  }
  cf.br ^done(%end : i32)
^done(%result: i32):
  return %result : i32
}
