// RUN: opt --verify-roundtrip
func.func @f(%c: complex<f32>, %x: f32, %a: i32) {
  %0 = complex.re %c : complex<f32>
  %1 = complex.im %c : complex<f32>
  %2 = complex.abs %c : complex<f32>
  %3 = complex.angle %c : complex<f32>
  %4 = complex.conj %c : complex<f32>
  %5 = complex.cos %c : complex<f32>
  %6 = complex.exp %c : complex<f32>
  %7 = complex.expm1 %c : complex<f32>
  %8 = complex.log %c : complex<f32>
  %9 = complex.log1p %c : complex<f32>
  %10 = complex.neg %c : complex<f32>
  %11 = complex.rsqrt %c : complex<f32>
  %12 = complex.sign %c : complex<f32>
  %13 = complex.sin %c : complex<f32>
  %14 = complex.sqrt %c : complex<f32>
  %15 = complex.tan %c : complex<f32>
  %16 = complex.tanh %c : complex<f32>
  %17 = complex.eq %c, %c : complex<f32>
  %18 = complex.neq %c, %c : complex<f32>
  %19 = complex.add %c, %c : complex<f32>
  %20 = complex.sub %c, %c : complex<f32>
  %21 = complex.mul %c, %c : complex<f32>
  %22 = complex.div %c, %c : complex<f32>
  %23 = complex.atan2 %c, %c : complex<f32>
  %24 = complex.pow %c, %c : complex<f32>
  %25 = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %26 = complex.create %x, %x : complex<f32>
  %27 = complex.bitcast %c : complex<f32> to i64
  %28 = complex.powi %c, %a : complex<f32>, i32
  return
}
