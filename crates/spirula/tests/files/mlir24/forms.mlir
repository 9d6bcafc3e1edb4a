// RUN: opt --mlir-version 24 --verify-roundtrip
// An op of each shape that MLIR 24 adds or changes, read in generic form.
func.func @f(%p: !spirv.ptr<f32, Function>, %q: !spirv.ptr<f32, Function>, %x: f32, %v: vector<2xi1>, %n: i32, %i: !spirv.ptr<i32, Workgroup>, %w: vector<2xf32>, %im: !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>, %s: !spirv.sampler, %a: !spirv.ptr<!spirv.array<2xf32>, Function>, %pv: vector<2x!spirv.ptr<f32, Generic>>) {
  spirv.CopyMemory "Function" %p, "Function" %q ["Volatile"] : f32
  "spirv.CopyMemory"(%p, %q) <{source_memory_access = #spirv.memory_access<Volatile>}> : (!spirv.ptr<f32, Function>,!spirv.ptr<f32, Function>) -> ()
  spirv.CopyMemory "Function" %p, "Function" %q ["Volatile"] : f32 {tag}
  "spirv.GL.Trunc"(%x) {tag} : (f32) -> f32
  "spirv.GL.Sin"(%x) {tag} : (f32) -> f32
  "spirv.GL.Radians"(%x) {tag} : (f32) -> f32
  "spirv.CL.cbrt"(%x) {tag} : (f32) -> f32
  "spirv.CL.clz"(%n) {tag} : (i32) -> i32
  "spirv.CL.ilogb"(%x) {tag} : (f32) -> i32
  "spirv.CL.ldexp"(%x, %n) {tag} : (f32,i32) -> f32
  "spirv.CL.sincos"(%x, %p) {tag} : (f32,!spirv.ptr<f32, Function>) -> f32
  "spirv.CL.hypot"(%x, %x) {tag} : (f32,f32) -> f32
  "spirv.GL.Step"(%x, %x) {tag} : (f32,f32) -> f32
  "spirv.GL.NMax"(%x, %x) {tag} : (f32,f32) -> f32
  "spirv.GL.Atan2"(%x, %x) {tag} : (f32,f32) -> f32
  "spirv.GL.NClamp"(%x, %x, %x) {tag} : (f32,f32,f32) -> f32
  "spirv.GL.SmoothStep"(%x, %x, %x) {tag} : (f32,f32,f32) -> f32
  "spirv.CL.fclamp"(%x, %x, %x) {tag} : (f32,f32,f32) -> f32
  "spirv.IsNormal"(%x) {tag} : (f32) -> i1
  "spirv.Any"(%v) {tag} : (vector<2xi1>) -> i1
  "spirv.SatConvertSToU"(%n) {tag} : (i32) -> i8
  "spirv.KHR.Expect"(%n, %n) {tag} : (i32,i32) -> i32
  "spirv.OuterProduct"(%w, %w) {tag} : (vector<2xf32>,vector<2xf32>) -> !spirv.matrix<2xvector<2xf32>>
  %b = "spirv.NamedBarrierInitialize"(%n) {tag} : (i32) -> !spirv.named_barrier
  "spirv.MemoryNamedBarrier"(%b) <{memory_scope = #spirv.scope<Workgroup>, memory_semantics = #spirv.memory_semantics<None>}> {tag} : (!spirv.named_barrier) -> ()
  "spirv.LifetimeStart"(%p) <{size=0:i32}> {tag} : (!spirv.ptr<f32, Function>) -> ()
  "spirv.AtomicLoad"(%i) <{memory_scope = #spirv.scope<Workgroup>, semantics = #spirv.memory_semantics<None>}> {tag} : (!spirv.ptr<i32, Workgroup>) -> i32
  "spirv.GroupNonUniformBroadcastFirst"(%x) <{execution_scope = #spirv.scope<Subgroup>}> {tag} : (f32) -> f32
  "spirv.GroupNonUniformQuadSwap"(%x) <{execution_scope = #spirv.scope<Subgroup>, direction = #spirv.quad_swap_direction<Vertical>}> {tag} : (f32) -> f32
  "spirv.InBoundsAccessChain"(%a, %n) {tag} : (!spirv.ptr<!spirv.array<2xf32>, Function>, i32) -> !spirv.ptr<f32, Function>
  "spirv.SampledImage"(%im, %s) {tag} : (!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>,!spirv.sampler) -> !spirv.sampled_image<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
  "spirv.INTEL.MaskedGather"(%pv, %n, %v, %w) {tag} : (vector<2x!spirv.ptr<f32, Generic>>,i32,vector<2xi1>,vector<2xf32>) -> vector<2xf32>
  "spirv.Load"(%p) <{memory_access = #spirv.memory_access<Volatile>}> {tag} : (!spirv.ptr<f32, Function>) -> f32
  "spirv.Variable"() <{storage_class = #spirv.storage_class<Function>}> {tag} : () -> !spirv.ptr<f32, Function>
  return
}
