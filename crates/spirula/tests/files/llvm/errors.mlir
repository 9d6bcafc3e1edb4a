// RUN: opt --split-input-file
llvm.func @f(%x: f32) {
  %0 = llvm.add %x, %x : f32
  llvm.return
}
// -----
llvm.func @f(%i: i32) {
  %0 = "llvm.add"(%i, %i) : (i32, i32) -> i64
  llvm.return
}
// -----
llvm.func @f(%i: i32) {
  %0 = llvm.icmp "oeq" %i, %i : i32
  llvm.return
}
// -----
llvm.func @f(%i: i32) {
  %0 = llvm.zext %i : i32 to i16
  llvm.return
}
// -----
llvm.func @f(%x: f32) {
  %0 = llvm.fptrunc %x : f32 to f64
  llvm.return
}
// -----
llvm.func @f(%v: vector<2xf32>) {
  %0 = llvm.fptosi %v : vector<2xf32> to i32
  llvm.return
}
// -----
llvm.func @f(%i: i32) {
  %0 = llvm.bitcast %i : i32 to f64
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}
// -----
llvm.func @f(%v: vector<2xf32>) {
  %0 = llvm.shufflevector %v, %v [0, 4] : vector<2xf32>
  llvm.return
}
// -----
llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  %0 = llvm.extractvalue %s[2] : !llvm.struct<(i32, f32)>
  llvm.return
}
// -----
llvm.func @f(%i: i32, %s: !llvm.struct<(i32, f32)>) {
  %0 = llvm.insertvalue %i, %s[0, 0] : !llvm.struct<(i32, f32)>
  llvm.return
}
// -----
llvm.func @f(%i: i32, %s: !llvm.struct<(i32, f32)>) {
  %0 = "llvm.insertvalue"(%s, %i) <{position = array<i64: 1>}> : (!llvm.struct<(i32, f32)>, i32) -> !llvm.struct<(i32, f32)>
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[0, -1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[4294967296] : (!llvm.ptr) -> !llvm.ptr, i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr<1>, i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = "llvm.getelementptr"(%p, %i) <{elem_type = i8, rawConstantIndices = array<i32: 1>}> : (!llvm.ptr, i32) -> !llvm.ptr
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p {alignment = 3} : !llvm.ptr -> i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i1
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.atomicrmw fadd %p, %i seq_cst : !llvm.ptr, i32
  llvm.return
}
// -----
llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.cmpxchg %p, %i, %i seq_cst acq_rel : !llvm.ptr, i32
  llvm.return
}
// -----
llvm.func @f(%i: i32) {
  %0 = llvm.alloca %i x !llvm.void : (i32) -> !llvm.ptr
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.mlir.constant(dense<1> : tensor<3xi32>) : !llvm.array<2 x i32>
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.mlir.constant([1 : i32, 2 : i32]) : !llvm.struct<(i32, f32)>
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.mlir.undef : !llvm.array<2 x void>
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.mlir.undef : si32
  llvm.return
}
// -----
llvm.func @f() {
  %0 = llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}
// -----
llvm.func @f(%i: i32) {
  llvm.call @f(%i, %i) : (i32, i32) -> ()
  llvm.return
}
// -----
llvm.func @f(%i: i32) {
  %0 = llvm.call %i() : i32, () -> i32
  llvm.return
}
// -----
llvm.func @f(%i: i32) -> f32 {
  llvm.return %i : i32
}
// -----
llvm.func @f() {
  %0 = llvm.call @f() : () -> i32
  llvm.return
}
// -----
llvm.func @f() {
  llvm.call fastcc @f() : () -> ()
  llvm.return
}
// -----
llvm.func @f(...) {
  llvm.call @f() : () -> ()
  llvm.return
}
// -----
llvm.func @f(%i: i8) {
  llvm.switch %i : i8, ^end [256: ^end]
^end:
  llvm.return
}
// -----
llvm.func @f(%c: i1) {
  llvm.cond_br %c weights([1]), ^end, ^end
^end:
  llvm.return
}
// -----
llvm.func internal @f()
// -----
llvm.func @f(index)
// -----
llvm.func @f() -> (i32, i32)
// -----
llvm.mlir.global external @g(1.0 : f32) : i8
// -----
llvm.mlir.global external @g() : i8 {
  %0 = llvm.mlir.zero : i16
  llvm.return %0 : i16
}
// -----
llvm.mlir.global external @g(1 : i8) : i8 {
  %0 = llvm.mlir.zero : i8
  llvm.return %0 : i8
}
// -----
llvm.mlir.global external @g() : i8 {
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.load %0 : !llvm.ptr -> i8
  llvm.return %1 : i8
}
// -----
llvm.mlir.global external @g() {addr_space = 3 : i32} : !llvm.ptr {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
