// RUN: opt --verify-roundtrip
llvm.mlir.global internal constant @s("ab\00") {addr_space = 0 : i32, alignment = 4 : i64}
llvm.mlir.global private hidden thread_local unnamed_addr @t(1 : i32) {dso_local, foo.x} : i32
llvm.mlir.global linkonce hidden @u() : !llvm.struct<(i32, ptr<3>)>
llvm.func extern_weak fastcc @v(i32 {llvm.noundef}, ...) -> (i32 {llvm.noundef}) attributes {dso_local}
llvm.func hidden local_unnamed_addr @w(!llvm.struct<()>, !llvm.struct<packed ()>, !llvm.array<2 x vector<2x!llvm.ptr<1>>>)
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
  %10 = llvm.alloca inalloca %i x i32 {alignment = 8} : (i32) -> !llvm.ptr
  %11 = llvm.call fastcc tail @v(%i, %x) vararg(!llvm.func<i32 (i32, ...)>) {a.b} : (i32, f32) -> i32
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
  %1 = llvm.mlir.addressof @plain : !llvm.ptr
  %2 = llvm.insertvalue %1, %0[1, 1] : !llvm.struct<(i32, array<2 x ptr>)>
  llvm.return %2 : !llvm.struct<(i32, array<2 x ptr>)>
}
llvm.func @plain(%p: !llvm.ptr, %i: i32, %x: f32, %c: i1, %v: vector<2xf32>) {
  %0 = llvm.add %i, %i : i32
  %1 = llvm.sub %i, %i : i32
  %2 = llvm.mul %i, %i : i32
  %3 = llvm.sdiv %i, %i : i32
  %4 = llvm.udiv %i, %i : i32
  %5 = llvm.srem %i, %i : i32
  %6 = llvm.urem %i, %i : i32
  %7 = llvm.and %i, %i : i32
  %8 = llvm.or %i, %i : i32
  %9 = llvm.xor %i, %i : i32
  %10 = llvm.shl %i, %i : i32
  %11 = llvm.lshr %i, %i : i32
  %12 = llvm.ashr %i, %i : i32
  %13 = llvm.fadd %v, %v : vector<2xf32>
  %14 = llvm.fsub %v, %v : vector<2xf32>
  %15 = llvm.fmul %v, %v : vector<2xf32>
  %16 = llvm.fdiv %v, %v : vector<2xf32>
  %17 = llvm.frem %v, %v : vector<2xf32>
  %18 = llvm.intr.ctpop(%i) : (i32) -> i32
  %19 = llvm.intr.bitreverse(%i) : (i32) -> i32
  %20 = llvm.intr.smin(%i, %i) : (i32, i32) -> i32
  %21 = llvm.intr.smax(%i, %i) : (i32, i32) -> i32
  %22 = llvm.intr.umin(%i, %i) : (i32, i32) -> i32
  %23 = llvm.intr.umax(%i, %i) : (i32, i32) -> i32
  %24 = llvm.intr.sadd.sat(%i, %i) : (i32, i32) -> i32
  %25 = llvm.intr.uadd.sat(%i, %i) : (i32, i32) -> i32
  %26 = llvm.intr.fabs(%x) : (f32) -> f32
  %27 = llvm.intr.floor(%x) : (f32) -> f32
  %28 = llvm.intr.ceil(%x) : (f32) -> f32
  %29 = llvm.intr.trunc(%x) : (f32) -> f32
  %30 = llvm.intr.round(%x) : (f32) -> f32
  %31 = llvm.intr.roundeven(%x) : (f32) -> f32
  %32 = llvm.intr.sqrt(%x) : (f32) -> f32
  %33 = llvm.intr.exp(%x) : (f32) -> f32
  %34 = llvm.intr.exp2(%x) : (f32) -> f32
  %35 = llvm.intr.log(%x) : (f32) -> f32
  %36 = llvm.intr.log2(%x) : (f32) -> f32
  %37 = llvm.intr.sin(%x) : (f32) -> f32
  %38 = llvm.intr.cos(%x) : (f32) -> f32
  %39 = llvm.intr.tan(%x) : (f32) -> f32
  %40 = llvm.intr.asin(%x) : (f32) -> f32
  %41 = llvm.intr.acos(%x) : (f32) -> f32
  %42 = llvm.intr.atan(%x) : (f32) -> f32
  %43 = llvm.intr.sinh(%x) : (f32) -> f32
  %44 = llvm.intr.cosh(%x) : (f32) -> f32
  %45 = llvm.intr.tanh(%x) : (f32) -> f32
  %46 = llvm.intr.atan2(%x, %x) : (f32, f32) -> f32
  %47 = llvm.intr.pow(%x, %x) : (f32, f32) -> f32
  %48 = llvm.intr.minnum(%x, %x) : (f32, f32) -> f32
  %49 = llvm.intr.maxnum(%x, %x) : (f32, f32) -> f32
  %50 = llvm.intr.copysign(%x, %x) : (f32, f32) -> f32
  %51 = llvm.intr.fma(%x, %x, %x) : (f32, f32, f32) -> f32
  %52 = llvm.fneg %x : f32
  %53 = llvm.icmp "ule" %p, %p : !llvm.ptr
  %54 = llvm.select %c, %v, %v : i1, vector<2xf32>
  %55 = llvm.sext %c : i1 to i8
  %56 = llvm.fptrunc %v : vector<2xf32> to vector<2xbf16>
  %57 = llvm.fptosi %x : f32 to i8
  %58 = llvm.fptoui %x : f32 to i64
  %59 = llvm.sitofp %i : i32 to f16
  %60 = llvm.ptrtoint %p : !llvm.ptr to i64
  %61 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<4>
  %62 = llvm.bitcast %v : vector<2xf32> to i64
  %63 = llvm.insertelement %x, %v[%i : i32] : vector<2xf32>
  %64 = llvm.mlir.undef : !llvm.array<0 x ptr>
  %65 = llvm.mlir.poison : vector<2x!llvm.ptr>
  %66 = llvm.mlir.zero : !llvm.ptr<1>
  llvm.br ^end
^end:
  llvm.unreachable
}
