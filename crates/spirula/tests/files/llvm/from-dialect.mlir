// RUN: llvm -
module {
  llvm.mlir.global internal constant @s("ab\00") {addr_space = 0 : i32, alignment = 4 : i64}
  llvm.mlir.global weak hidden thread_local unnamed_addr @t(1 : i32) {dso_local, foo.x} : i32
  llvm.mlir.global linkonce hidden @u() : !llvm.struct<(i32, ptr<3>)>
  llvm.func extern_weak @v(i32, ...) -> (i32) attributes {dso_local}
  llvm.func hidden local_unnamed_addr coldcc @w(!llvm.struct<()>, !llvm.struct<packed ()>, !llvm.array<2 x vector<2x!llvm.ptr<1>>>)
  llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32, %c: i1, %v: vector<2xf32>, %l: i64) {
    %0 = llvm.add %i, %i overflow<nsw, nuw> {a.b} : i32
    %1 = llvm.udiv exact %i, %i : i32
    %2 = llvm.or disjoint %i, %i : i32
    %3 = llvm.zext nneg %i : i32 to i64
    %4 = llvm.trunc %i overflow<nsw> : i32 to i8
    %5 = llvm.fadd %x, %x {fastmathFlags = #llvm.fastmath<nnan, ninf, contract>} : f32
    %6 = llvm.getelementptr inbounds|nuw %p[%i, 1] {a.b} : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<2 x i32>
    %66 = llvm.getelementptr nusw %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8
    %7 = llvm.load volatile %p atomic syncscope("a") acquire invariant {alignment = 4, nontemporal} : !llvm.ptr -> i32
    llvm.store volatile %i, %p atomic syncscope("a") release invariant_group {alignment = 4} : i32, !llvm.ptr
    %8 = llvm.atomicrmw volatile fmax %p, %x syncscope("a") acq_rel {alignment = 4} : !llvm.ptr, f32
    %9 = llvm.cmpxchg weak volatile %p, %i, %i syncscope("a") seq_cst monotonic {alignment = 4} : !llvm.ptr, i32
    %10 = llvm.alloca %i x i32 {alignment = 8} : (i32) -> !llvm.ptr
    %11 = llvm.call tail @v(%i, %x) vararg(!llvm.func<i32 (i32, ...)>) {a.b} : (i32, f32) -> i32
    %12 = llvm.call %p(%i) : !llvm.ptr, (i32) -> i32
    "llvm.intr.memcpy"(%p, %p, %l) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    %13 = llvm.intr.ldexp(%x, %i) : (f32, i32) -> f32
    %14 = llvm.intr.sadd.sat(%i, %i) : (i32, i32) -> i32
    %15 = llvm.fcmp "_true" %x, %x {fastmathFlags = #llvm.fastmath<fast>} : f32
    %16 = llvm.shufflevector %v, %v [0, -1] {a.b} : vector<2xf32>
    %17 = llvm.extractelement %v[%i : i32] {a.b} : vector<2xf32>
    %18 = llvm.mlir.constant(1 : index) {a.b} : i64
    %19 = llvm.mlir.addressof @s {a.b} : !llvm.ptr
    %20 = llvm.extractvalue %9[0] {a.b} : !llvm.struct<(i32, i1)>
    %21 = llvm.insertvalue %i, %9[0] {a.b} : !llvm.struct<(i32, i1)>
    %22 = llvm.freeze %i : i32
    %23 = llvm.uitofp nneg %i : i32 to f32
    %24 = llvm.fpext %x : f32 to f64
    %25 = llvm.mlir.constant([1 : i32, true]) : !llvm.struct<(i32, i1)>
    %26 = llvm.mlir.constant([[1 : i32, true], #llvm.zero, #llvm.undef]) : !llvm.array<3 x struct<(i32, i1)>>
    %27 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
    %28 = llvm.intr.atan2(%x, %x) : (f32, f32) -> f32
    %29 = llvm.inttoptr %l : i64 to !llvm.ptr
    llvm.switch %i : i32, ^a(%i : i32) [ -1: ^a(%0 : i32), 2: ^b ] {branch_weights = array<i32: 1, 2, 3>}
  ^a(%z: i32):
    llvm.switch %l : i64, ^b []
  ^b:
    llvm.cond_br %c weights([1, 2]), ^b, ^c {a.b}
  ^c:
    llvm.return {a.b}
  ^d:
    llvm.switch %c : i1, ^b [1: ^b]
  }
  llvm.mlir.global external @built() : !llvm.struct<(i32, array<2 x ptr>)> {
    %0 = llvm.mlir.zero : !llvm.struct<(i32, array<2 x ptr>)>
    %1 = llvm.mlir.addressof @f : !llvm.ptr
    %2 = llvm.insertvalue %1, %0[1, 1] : !llvm.struct<(i32, array<2 x ptr>)>
    llvm.return %2 : !llvm.struct<(i32, array<2 x ptr>)>
  }
}
