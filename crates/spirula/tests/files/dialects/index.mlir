// RUN: opt --verify-roundtrip
func.func @f(%i: index) {
  %0 = index.add %i, %i
  %1 = index.mul %i, %i
  %2 = index.and %i, %i
  %3 = index.or %i, %i
  %4 = index.xor %i, %i
  %5 = index.maxs %i, %i
  %6 = index.maxu %i, %i
  %7 = index.mins %i, %i
  %8 = index.minu %i, %i
  %9 = index.sub %i, %i
  %10 = index.divs %i, %i
  %11 = index.divu %i, %i
  %12 = index.ceildivs %i, %i
  %13 = index.ceildivu %i, %i
  %14 = index.floordivs %i, %i
  %15 = index.rems %i, %i
  %16 = index.remu %i, %i
  %17 = index.shl %i, %i
  %18 = index.shrs %i, %i
  %19 = index.shru %i, %i
  %20 = index.casts %i : index to i32
  %21 = index.castu %i : index to i32
  %22 = index.constant -5
  %23 = index.bool.constant true
  %24 = index.sizeof
  %25 = index.cmp slt(%i, %i)
  return
}
