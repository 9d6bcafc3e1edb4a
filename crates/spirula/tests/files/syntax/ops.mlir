// RUN: opt --split-input-file --verify-roundtrip
// Each op that stands alone in a block. The first of each shape has an attribute, to show where that goes.

// Arithmetic
spirv.func @f(%f: f32, %v: vector<4xf32>, %v3: vector<3xf32>, %i: i32, %iv: vector<4xi32>) "None" {
  %0 = spirv.Dot %v, %v {tag} : vector<4xf32> -> f32
  %1 = spirv.FAdd %v, %v {tag} : vector<4xf32>
  %2 = spirv.FDiv %v, %v : vector<4xf32>
  %3 = spirv.FMod %v3, %v3 {tag} : vector<3xf32>
  %4 = spirv.FMul %v, %v : vector<4xf32>
  %5 = spirv.FNegate %v {tag} : vector<4xf32>
  %6 = spirv.FRem %v3, %v3 : vector<3xf32>
  %7 = spirv.FSub %v, %v : vector<4xf32>
  %8 = spirv.IAdd %i, %i {tag} : i32
  %9 = spirv.IAddCarry {tag} %i, %i : !spirv.struct<(i32, i32)>
  %10 = spirv.IMul %i, %i : i32
  %11 = spirv.ISub %i, %i : i32
  %12 = spirv.ISubBorrow %i, %i : !spirv.struct<(i32, i32)>
  %13 = spirv.SDiv %i, %i : i32
  %14 = spirv.SMod %iv, %iv {tag} : vector<4xi32>
  %15 = spirv.SMulExtended %i, %i : !spirv.struct<(i32, i32)>
  %16 = spirv.SNegate %i {tag} : i32
  %17 = spirv.SRem %iv, %iv : vector<4xi32>
  %18 = spirv.UDiv %i, %i : i32
  %19 = spirv.UMod %iv, %iv : vector<4xi32>
  %20 = spirv.UMulExtended %i, %i : !spirv.struct<(i32, i32)>
  %21 = spirv.VectorTimesScalar %v, %f {tag} : (vector<4xf32>, f32) -> vector<4xf32>
  spirv.Return
}

// -----
// Atomic
!pf = !spirv.ptr<f32, StorageBuffer>
spirv.func @f(%f: f32, %i: i32, %pi: !spirv.ptr<i32, Workgroup>, %pf: !pf) "None" {
  %four = spirv.Constant 4 : i32
  %0 = spirv.AtomicAnd <Device> <Acquire|WorkgroupMemory> %pi, %i {tag} : !spirv.ptr<i32, Workgroup>
  %1 = spirv.AtomicCompareExchange <Device> <Acquire> <None> %pi, %i, %four {tag} : !spirv.ptr<i32, Workgroup>
  %2 = spirv.AtomicCompareExchangeWeak <Device> <Acquire> <None> %pi, %i, %four : !spirv.ptr<i32, Workgroup>
  %3 = spirv.AtomicExchange <Workgroup> <Release> %pf, %f {tag} : !pf
  %4 = spirv.AtomicIAdd <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %5 = spirv.AtomicIDecrement <Device> <None> %pi {tag} : !spirv.ptr<i32, Workgroup>
  %6 = spirv.AtomicIIncrement <Device> <None> %pi : !spirv.ptr<i32, Workgroup>
  %7 = spirv.AtomicISub <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %8 = spirv.AtomicOr <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %9 = spirv.AtomicSMax <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %10 = spirv.AtomicSMin <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %11 = spirv.AtomicUMax <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %12 = spirv.AtomicUMin <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %13 = spirv.AtomicXor <Device> <Acquire|WorkgroupMemory> %pi, %i : !spirv.ptr<i32, Workgroup>
  %14 = spirv.EXT.AtomicFAdd <Device> <None> %pf, %f {tag} : !pf
  spirv.Return
}

// -----
// Barrier
spirv.func @f() "None" {
  spirv.ControlBarrier <Workgroup>, <Device>, <Release> {tag}
  spirv.MemoryBarrier <Device>, <None> {tag}
  spirv.Return
}

// -----
// Bit
spirv.func @f(%i: i32, %s: i16, %iv: vector<4xi32>) "None" {
  %0 = spirv.BitCount %iv : vector<4xi32> {tag}
  %1 = spirv.BitFieldInsert %iv, %iv, %i, %s {tag} : vector<4xi32>, i32, i16
  %2 = spirv.BitFieldSExtract %iv, %i, %s {tag} : vector<4xi32>, i32, i16
  %3 = spirv.BitFieldUExtract %iv, %i, %s : vector<4xi32>, i32, i16
  %4 = spirv.BitReverse %iv : vector<4xi32>
  %5 = spirv.BitwiseAnd %iv, %iv : vector<4xi32>
  %6 = spirv.BitwiseOr %iv, %iv : vector<4xi32>
  %7 = spirv.BitwiseXor %iv, %iv : vector<4xi32>
  %8 = spirv.Not %iv : vector<4xi32>
  %9 = spirv.ShiftLeftLogical %i, %s {tag} : i32, i16
  %10 = spirv.ShiftRightArithmetic %i, %s : i32, i16
  %11 = spirv.ShiftRightLogical %i, %s : i32, i16
  spirv.Return
}

// -----
// OpenCL.std
!pc = !spirv.ptr<i8, UniformConstant>
spirv.func @f(%f: f32, %v: vector<4xf32>, %v3: vector<3xf32>, %i: i32, %iv: vector<4xi32>, %pc: !pc) "None" {
  %0 = spirv.CL.acos %v : vector<4xf32> {tag}
  %1 = spirv.CL.acosh %v : vector<4xf32>
  %2 = spirv.CL.asin %v : vector<4xf32>
  %3 = spirv.CL.asinh %v : vector<4xf32>
  %4 = spirv.CL.atan %v : vector<4xf32>
  %5 = spirv.CL.atan2 %v3, %v3 : vector<3xf32>
  %6 = spirv.CL.atanh %v : vector<4xf32>
  %7 = spirv.CL.ceil %v : vector<4xf32>
  %8 = spirv.CL.cos %v : vector<4xf32>
  %9 = spirv.CL.cosh %v : vector<4xf32>
  %10 = spirv.CL.erf %v : vector<4xf32>
  %11 = spirv.CL.exp %v : vector<4xf32>
  %12 = spirv.CL.fabs %v : vector<4xf32>
  %13 = spirv.CL.fmax %v3, %v3 : vector<3xf32>
  %14 = spirv.CL.fmin %v3, %v3 : vector<3xf32>
  %15 = spirv.CL.floor %v : vector<4xf32>
  %16 = spirv.CL.fma %f, %f, %f {tag} : f32
  %17 = spirv.CL.log %v : vector<4xf32>
  %18 = spirv.CL.mix %f, %f, %f : f32
  %19 = spirv.CL.pow %v3, %v3 : vector<3xf32>
  %20 = spirv.CL.printf %pc {tag} : !pc -> i32
  %21 = spirv.CL.printf %pc %i, %f : !pc, i32, f32 -> i32
  %22 = spirv.CL.rint %v : vector<4xf32>
  %23 = spirv.CL.round %v : vector<4xf32>
  %24 = spirv.CL.rsqrt %v : vector<4xf32>
  %25 = spirv.CL.s_abs %iv : vector<4xi32>
  %26 = spirv.CL.s_max %iv, %iv : vector<4xi32>
  %27 = spirv.CL.s_min %iv, %iv : vector<4xi32>
  %28 = spirv.CL.sin %v : vector<4xf32>
  %29 = spirv.CL.sinh %v : vector<4xf32>
  %30 = spirv.CL.sqrt %v : vector<4xf32>
  %31 = spirv.CL.tan %v : vector<4xf32>
  %32 = spirv.CL.tanh %v : vector<4xf32>
  %33 = spirv.CL.u_max %iv, %iv : vector<4xi32>
  %34 = spirv.CL.u_min %iv, %iv : vector<4xi32>
  spirv.Return
}

// -----
// Cast
!pp = !spirv.ptr<i32, PhysicalStorageBuffer>
spirv.func @f(%f: f32, %i: i32, %l: i64, %pi: !spirv.ptr<i32, Workgroup>, %pg: !spirv.ptr<i32, Generic>, %pp: !pp {spirv.decoration = #spirv.decoration<Aliased>}) "None" {
  %0 = spirv.Bitcast %f {tag} : f32 to i32
  %1 = spirv.ConvertFToS %f {tag} : f32 to i32
  %2 = spirv.ConvertFToU %f : f32 to i32
  %3 = spirv.ConvertPtrToU %pp {tag} : !pp to i64
  %4 = spirv.ConvertSToF %i {tag} : i32 to f32
  %5 = spirv.ConvertUToF %i : i32 to f32
  %6 = spirv.ConvertUToPtr %l {tag} : i64 to !pp
  %7 = spirv.FConvert %f {tag} : f32 to f16
  %8 = spirv.GenericCastToPtr %pg {tag} : !spirv.ptr<i32, Generic> to !spirv.ptr<i32, Workgroup>
  %9 = spirv.GenericCastToPtrExplicit %pg : !spirv.ptr<i32, Generic> to !spirv.ptr<i32, Workgroup>
  %10 = spirv.PtrCastToGeneric %pi : !spirv.ptr<i32, Workgroup> to !spirv.ptr<i32, Generic>
  %11 = spirv.SConvert %i {tag} : i32 to i64
  %12 = spirv.UConvert %i : i32 to i64
  spirv.Return
}

// -----
// Composite
!m = !spirv.matrix<4 x vector<4xf32>>
spirv.func @f(%f: f32, %v: vector<4xf32>, %v2: vector<2xf32>, %i: i32, %s: i16, %m: !m) "None" {
  %0 = spirv.CompositeConstruct %v2, %f {tag} : (vector<2xf32>, f32) -> vector<3xf32>
  %1 = spirv.CompositeExtract %m[1 : i32, 2 : i32] : !m
  %2 = spirv.CompositeInsert %v, %m[3 : i32] : vector<4xf32> into !m
  %3 = spirv.VectorExtractDynamic %v[%i] {tag} : vector<4xf32>, i32
  %4 = spirv.VectorInsertDynamic %f, %v[%s] {tag} : vector<4xf32>, i16
  %5 = spirv.VectorShuffle {tag} [5 : i32, 0xFFFFFFFF : i32] %v, %v2 : vector<4xf32>, vector<2xf32> -> vector<2xf32>
  spirv.Return
}

// -----
// Cooperative matrices
!ca = !spirv.coopmatrix<8x8xi32, Subgroup, MatrixA>
!cb = !spirv.coopmatrix<8x8xi32, Subgroup, MatrixB>
!cc = !spirv.coopmatrix<8x8xi32, Subgroup, MatrixAcc>
spirv.func @f(%i: i32, %s: i16, %pi: !spirv.ptr<i32, Workgroup>, %ca: !ca, %cb: !cb, %cc: !cc) "None" {
  %0 = spirv.KHR.CooperativeMatrixLength {tag} : !ca
  %1 = spirv.KHR.CooperativeMatrixLoad %pi, %i, <RowMajor> {tag} : !spirv.ptr<i32, Workgroup>, i32 -> !ca
  %2 = spirv.KHR.CooperativeMatrixLoad %pi, %i, <ColumnMajor>, <Volatile|Aligned>, 16 : !spirv.ptr<i32, Workgroup>, i32 -> !cb
  %3 = spirv.KHR.CooperativeMatrixMulAdd %ca, %cb, %cc {tag} : !ca, !cb -> !cc
  %4 = spirv.KHR.CooperativeMatrixMulAdd %ca, %cb, %cc, <ASigned|AccSat> : !ca, !cb -> !cc
  spirv.KHR.CooperativeMatrixStore %pi, %cc, %i, <RowMajor> {tag} : !spirv.ptr<i32, Workgroup>, !cc, i32
  spirv.KHR.CooperativeMatrixStore %pi, %cc, %s, <RowMajor>, <Aligned>, 4 : !spirv.ptr<i32, Workgroup>, !cc, i16
  spirv.Return
}

// -----
// GLSL.std.450
spirv.func @f(%f: f32, %v: vector<4xf32>, %v2: vector<2xf32>, %v3: vector<3xf32>, %i: i32, %iv: vector<4xi32>, %h: f16) "None" {
  %0 = spirv.GL.Acos %h : f16 {tag}
  %1 = spirv.GL.Acosh %h : f16
  %2 = spirv.GL.Asin %h : f16
  %3 = spirv.GL.Asinh %h : f16
  %4 = spirv.GL.Atan %h : f16
  %5 = spirv.GL.Atanh %h : f16
  %6 = spirv.GL.Ceil %v : vector<4xf32>
  %7 = spirv.GL.Cos %h : f16
  %8 = spirv.GL.Cosh %h : f16
  %9 = spirv.GL.Cross %v3, %v3 : vector<3xf32>
  %10 = spirv.GL.Distance %v, %v {tag} : vector<4xf32>, vector<4xf32> -> f32
  %11 = spirv.GL.Exp %h : f16
  %12 = spirv.GL.Exp2 %h : f16
  %13 = spirv.GL.FAbs %v : vector<4xf32>
  %14 = spirv.GL.FClamp %v, %v, %v {tag} : vector<4xf32>
  %15 = spirv.GL.FMax %v3, %v3 : vector<3xf32>
  %16 = spirv.GL.FMin %v3, %v3 : vector<3xf32>
  %17 = spirv.GL.FMix {tag} %f : f32, %f : f32, %f : f32 -> f32
  %18 = spirv.GL.FSign %v : vector<4xf32>
  %19 = spirv.GL.FindILsb %iv : vector<4xi32>
  %20 = spirv.GL.FindSMsb %i : i32 {tag}
  %21 = spirv.GL.FindUMsb %i : i32
  %22 = spirv.GL.Floor %v : vector<4xf32>
  %23 = spirv.GL.Fma %v, %v, %v : vector<4xf32>
  %24 = spirv.GL.Fract %v : vector<4xf32>
  %25 = spirv.GL.FrexpStruct {tag} %f : f32 -> !spirv.struct<(f32, i32)>
  %26 = spirv.GL.InverseSqrt %v : vector<4xf32>
  %27 = spirv.GL.Ldexp {tag} %f : f32, %i : i32 -> f32
  %28 = spirv.GL.Length %v {tag} : vector<4xf32> -> f32
  %29 = spirv.GL.Log %h : f16
  %30 = spirv.GL.Log2 %h : f16
  %31 = spirv.GL.Normalize %v : vector<4xf32>
  %32 = spirv.GL.PackHalf2x16 {tag} %v2 : vector<2xf32> -> i32
  %33 = spirv.GL.PackSnorm4x8 {tag} %v : vector<4xf32> -> i32
  %34 = spirv.GL.Pow %f, %f {tag} : f32
  %35 = spirv.GL.Reflect %v3, %v3 : vector<3xf32>
  %36 = spirv.GL.Round %v : vector<4xf32>
  %37 = spirv.GL.RoundEven %v : vector<4xf32>
  %38 = spirv.GL.SAbs %iv : vector<4xi32>
  %39 = spirv.GL.SClamp %i, %i, %i {tag} : i32
  %40 = spirv.GL.SMax %iv, %iv : vector<4xi32>
  %41 = spirv.GL.SMin %iv, %iv : vector<4xi32>
  %42 = spirv.GL.SSign %iv : vector<4xi32>
  %43 = spirv.GL.Sin %h : f16
  %44 = spirv.GL.Sinh %h : f16
  %45 = spirv.GL.Sqrt %v : vector<4xf32>
  %46 = spirv.GL.Tan %h : f16
  %47 = spirv.GL.Tanh %h : f16
  %48 = spirv.GL.UClamp %i, %i, %i : i32
  %49 = spirv.GL.UMax %iv, %iv : vector<4xi32>
  %50 = spirv.GL.UMin %iv, %iv : vector<4xi32>
  %51 = spirv.GL.UnpackHalf2x16 {tag} %i : i32 -> vector<2xf32>
  %52 = spirv.GL.UnpackSnorm4x8 {tag} %i : i32 -> vector<4xf32>
  spirv.Return
}

// -----
// Group
spirv.func @f(%f: f32, %i: i32, %iv: vector<4xi32>, %i2: vector<2xi32>, %b: i1, %pi: !spirv.ptr<i32, Workgroup>) "None" {
  %0 = spirv.GroupBroadcast <Workgroup> %f, %i2 {tag} : f32, vector<2xi32>
  %1 = spirv.GroupFAdd <Subgroup> <InclusiveScan> %f {tag} : f32
  %2 = spirv.GroupFMax <Subgroup> <InclusiveScan> %f : f32
  %3 = spirv.GroupFMin <Subgroup> <InclusiveScan> %f : f32
  %4 = spirv.KHR.GroupFMul <Subgroup> <InclusiveScan> %f : f32
  %5 = spirv.GroupIAdd <Workgroup> <Reduce> %i {tag} : i32
  %6 = spirv.KHR.GroupIMul <Workgroup> <Reduce> %i : i32
  %7 = spirv.GroupSMax <Workgroup> <Reduce> %i : i32
  %8 = spirv.GroupSMin <Workgroup> <Reduce> %i : i32
  %9 = spirv.GroupUMax <Workgroup> <Reduce> %i : i32
  %10 = spirv.GroupUMin <Workgroup> <Reduce> %i : i32
  %11 = spirv.INTEL.SubgroupBlockRead %pi {tag} : !spirv.ptr<i32, Workgroup> -> vector<4xi32>
  spirv.INTEL.SubgroupBlockWrite "Workgroup" %pi, %iv : vector<4xi32>
  %13 = spirv.KHR.SubgroupBallot %b {tag} : vector<4xi32>
  spirv.Return
}

// -----
// Image
!im = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>
!tx = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
!si = !spirv.sampled_image<!spirv.image<f32, Dim2D, IsDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>
spirv.func @f(%f: f32, %v: vector<4xf32>, %v2: vector<2xf32>, %v3: vector<3xf32>, %i2: vector<2xi32>, %im: !im, %tx: !tx, %si: !si) "None" {
  %0 = spirv.Image %si {tag} : !si
  %1 = spirv.ImageDrefGather %si, %v2, %f {tag} : !si, vector<2xf32>, f32 -> vector<4xf32>
  %2 = spirv.ImageFetch %tx, %i2 {tag} : !tx, vector<2xi32> -> vector<4xf32>
  %3 = spirv.ImageQuerySize %im {tag} : !im -> vector<2xi32>
  %4 = spirv.ImageRead %im, %i2 ["None"] {tag} : !im, vector<2xi32> -> vector<4xf32>
  %5 = spirv.ImageSampleExplicitLod %si, %v2 ["Grad"], %v2, %v2 {tag} : !si, vector<2xf32>, vector<2xf32>, vector<2xf32> -> vector<4xf32>
  %6 = spirv.ImageSampleImplicitLod %si, %v2 {tag} : !si, vector<2xf32> -> vector<4xf32>
  %7 = spirv.ImageSampleImplicitLod %si, %v2 ["Bias"], %f : !si, vector<2xf32>, f32 -> vector<4xf32>
  %8 = spirv.ImageSampleProjDrefImplicitLod %si, %v3, %f {tag} : !si, vector<3xf32>, f32 -> f32
  spirv.ImageWrite %im, %i2, %v {tag} : !im, vector<2xi32>, vector<4xf32>
  spirv.Return
}

// -----
// Integer dot products
spirv.func @f(%i: i32, %l: i64, %pair: vector<2xi16>) "None" {
  %0 = spirv.SDot %pair, %pair {tag} : vector<2xi16> -> i32
  %1 = spirv.SDot %i, %i, <PackedVectorFormat4x8Bit> : i32 -> i64
  %2 = spirv.SDotAccSat %pair, %pair, %l {tag} : vector<2xi16> -> i64
  %3 = spirv.SDotAccSat %i, %i, %i, <PackedVectorFormat4x8Bit> : i32 -> i32
  %4 = spirv.SUDot %pair, %pair : vector<2xi16> -> i32
  %5 = spirv.SUDotAccSat %pair, %pair, %l : vector<2xi16> -> i64
  %6 = spirv.UDot %pair, %pair : vector<2xi16> -> i32
  %7 = spirv.UDotAccSat %pair, %pair, %l : vector<2xi16> -> i64
  spirv.Return
}

// -----
// Intel extensions
spirv.func @f(%f: f32, %s: i16) "None" {
  spirv.INTEL.ControlBarrierArrive <Workgroup> <Device> <Release> {tag}
  spirv.INTEL.ControlBarrierWait <Workgroup> <Device> <Release>
  %2 = spirv.INTEL.ConvertBF16ToF %s {tag} : i16 to f32
  %3 = spirv.INTEL.ConvertFToBF16 %f {tag} : f32 to i16
  %4 = spirv.INTEL.RoundFToTF32 %f {tag} : f32 to f32
  spirv.Return
}

// -----
// Logical
spirv.func @f(%f: f32, %v: vector<4xf32>, %iv: vector<4xi32>, %b: i1) "None" {
  %0 = spirv.FOrdEqual %f, %f : f32 {tag}
  %1 = spirv.FOrdGreaterThan %f, %f : f32
  %2 = spirv.FOrdGreaterThanEqual %f, %f : f32
  %3 = spirv.FOrdLessThan %f, %f : f32
  %4 = spirv.FOrdLessThanEqual %f, %f : f32
  %5 = spirv.FOrdNotEqual %f, %f : f32
  %6 = spirv.FUnordEqual %f, %f : f32
  %7 = spirv.FUnordGreaterThan %f, %f : f32
  %8 = spirv.FUnordGreaterThanEqual %f, %f : f32
  %9 = spirv.FUnordLessThan %f, %f : f32
  %10 = spirv.FUnordLessThanEqual %f, %f : f32
  %11 = spirv.FUnordNotEqual %f, %f : f32
  %12 = spirv.IEqual %iv, %iv : vector<4xi32> {tag}
  %13 = spirv.INotEqual %iv, %iv : vector<4xi32>
  %14 = spirv.IsFinite %v : vector<4xf32> {tag}
  %15 = spirv.IsInf %v : vector<4xf32>
  %16 = spirv.IsNan %v : vector<4xf32>
  %17 = spirv.LogicalAnd %b, %b : i1 {tag}
  %18 = spirv.LogicalEqual %b, %b : i1
  %19 = spirv.LogicalNot %b : i1 {tag}
  %20 = spirv.LogicalNotEqual %b, %b : i1
  %21 = spirv.LogicalOr %b, %b : i1
  %22 = spirv.Ordered %f, %f : f32
  %23 = spirv.SGreaterThan %iv, %iv : vector<4xi32>
  %24 = spirv.SGreaterThanEqual %iv, %iv : vector<4xi32>
  %25 = spirv.SLessThan %iv, %iv : vector<4xi32>
  %26 = spirv.SLessThanEqual %iv, %iv : vector<4xi32>
  %27 = spirv.Select %b, %v, %v {tag} : i1, vector<4xf32>
  %28 = spirv.UGreaterThan %iv, %iv : vector<4xi32>
  %29 = spirv.UGreaterThanEqual %iv, %iv : vector<4xi32>
  %30 = spirv.ULessThan %iv, %iv : vector<4xi32>
  %31 = spirv.ULessThanEqual %iv, %iv : vector<4xi32>
  %32 = spirv.Unordered %f, %f : f32
  spirv.Return
}

// -----
// Matrix
!m = !spirv.matrix<4 x vector<4xf32>>
spirv.func @f(%f: f32, %v: vector<4xf32>, %m: !m) "None" {
  %0 = spirv.MatrixTimesMatrix %m, %m {tag} : !m, !m -> !m
  %1 = spirv.MatrixTimesScalar %m, %f {tag} : !m, f32
  %2 = spirv.MatrixTimesVector %m, %v {tag} : !m, vector<4xf32> -> vector<4xf32>
  %3 = spirv.Transpose %m {tag} : !m -> !m
  %4 = spirv.VectorTimesMatrix %v, %m {tag} : vector<4xf32>, !m -> vector<4xf32>
  spirv.Return
}

// -----
// Memory
!pa = !spirv.ptr<!spirv.array<4 x i32>, Workgroup>
spirv.func @f(%i: i32, %l: i64, %pi: !spirv.ptr<i32, Workgroup>, %pg: !spirv.ptr<i32, Generic>, %pa: !pa) "None" {
  %four = spirv.Constant 4 : i32
  %0 = spirv.AccessChain %pa[%i] {tag} : !pa, i32 -> !spirv.ptr<i32, Workgroup>
  spirv.CopyMemory "Workgroup" %pi, "Generic" %pg ["Aligned", 4], ["Volatile"] : i32
  %2 = spirv.InBoundsPtrAccessChain %pa[%l %i] {tag} : !pa, i64, i32 -> !spirv.ptr<i32, Workgroup>
  %3 = spirv.InBoundsPtrAccessChain %pi[%l] : !spirv.ptr<i32, Workgroup>, i64 -> !spirv.ptr<i32, Workgroup>
  %4 = spirv.Load "Workgroup" %pi ["Volatile|Aligned", 4] {tag} : i32
  %5 = spirv.PtrAccessChain %pa[%l %i] : !pa, i64, i32 -> !spirv.ptr<i32, Workgroup>
  spirv.Store "Workgroup" %pi, %i ["Nontemporal"] : i32
  %7 = spirv.Variable init(%four) {tag} : !spirv.ptr<i32, Function>
  spirv.Return
}

// -----
// Mesh
spirv.func @f(%i: i32) "None" {
  spirv.EXT.SetMeshOutputs %i, %i {tag} : i32, i32
  spirv.Return
}

// -----
// Miscellaneous
!m = !spirv.matrix<4 x vector<4xf32>>
spirv.func @f(%b: i1) "None" {
  spirv.KHR.AssumeTrue %b {tag}
  %1 = spirv.Undef {tag} : !m
  spirv.Return
}

// -----
// Subgroups
spirv.func @f(%f: f32, %v: vector<4xf32>, %i: i32, %iv: vector<4xi32>, %b: i1) "None" {
  %four = spirv.Constant 4 : i32
  %0 = spirv.GroupNonUniformAll <Subgroup> %b {tag} : i1
  %1 = spirv.GroupNonUniformAllEqual <Subgroup> %f {tag} : f32, i1
  %2 = spirv.GroupNonUniformAny <Subgroup> %b : i1
  %3 = spirv.GroupNonUniformBallot <Subgroup> %b {tag} : vector<4xi32>
  %4 = spirv.GroupNonUniformBallotBitCount <Subgroup> <Reduce> %iv {tag} : vector<4xi32> -> i32
  %5 = spirv.GroupNonUniformBallotFindLSB <Subgroup> %iv {tag} : vector<4xi32>, i32
  %6 = spirv.GroupNonUniformBallotFindMSB <Subgroup> %iv : vector<4xi32>, i32
  %7 = spirv.GroupNonUniformBitwiseAnd <Subgroup> <ClusteredReduce> %i cluster_size(%four) {tag} : i32, i32 -> i32
  %8 = spirv.GroupNonUniformBitwiseOr <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  %9 = spirv.GroupNonUniformBitwiseXor <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  %10 = spirv.GroupNonUniformBroadcast <Subgroup> %f, %four {tag} : f32, i32
  %11 = spirv.GroupNonUniformElect <Subgroup> {tag} : i1
  %12 = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %v {tag} : vector<4xf32> -> vector<4xf32>
  %13 = spirv.GroupNonUniformFMax <Subgroup> <Reduce> %v : vector<4xf32> -> vector<4xf32>
  %14 = spirv.GroupNonUniformFMin <Subgroup> <Reduce> %v : vector<4xf32> -> vector<4xf32>
  %15 = spirv.GroupNonUniformFMul <Subgroup> <Reduce> %v : vector<4xf32> -> vector<4xf32>
  %16 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  %17 = spirv.GroupNonUniformIMul <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  %18 = spirv.GroupNonUniformLogicalAnd <Subgroup> <ExclusiveScan> %b {tag} : i1 -> i1
  %19 = spirv.GroupNonUniformLogicalOr <Subgroup> <ExclusiveScan> %b : i1 -> i1
  %20 = spirv.GroupNonUniformLogicalXor <Subgroup> <ExclusiveScan> %b : i1 -> i1
  %21 = spirv.GroupNonUniformQuadSwap <Subgroup> %f %i {tag} : f32, i32
  %22 = spirv.GroupNonUniformRotateKHR <Subgroup> %f, %i {tag} : f32, i32 -> f32
  %23 = spirv.GroupNonUniformRotateKHR <Subgroup> %f, %i, cluster_size(%four) : f32, i32, i32 -> f32
  %24 = spirv.GroupNonUniformSMax <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  %25 = spirv.GroupNonUniformSMin <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  %26 = spirv.GroupNonUniformShuffle <Subgroup> %v, %i {tag} : vector<4xf32>, i32
  %27 = spirv.GroupNonUniformShuffleDown <Subgroup> %v, %i : vector<4xf32>, i32
  %28 = spirv.GroupNonUniformShuffleUp <Subgroup> %v, %i : vector<4xf32>, i32
  %29 = spirv.GroupNonUniformShuffleXor <Subgroup> %v, %i : vector<4xf32>, i32
  %30 = spirv.GroupNonUniformUMax <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  %31 = spirv.GroupNonUniformUMin <Subgroup> <ClusteredReduce> %i cluster_size(%four) : i32, i32 -> i32
  spirv.Return
}

// -----
// Primitive
spirv.func @f() "None" {
  spirv.EmitVertex {tag}
  spirv.EndPrimitive
  spirv.Return
}

// -----
// Structure
spirv.func @f() "None" {
  %0 = spirv.EXT.ConstantCompositeReplicate [2.5 : f32] : vector<4xf32> {tag}
  spirv.Return
}

// -----
// Vectors of pointers
spirv.func @f(%p: vector<2x!spirv.ptr<f32, Generic>>, %n: i32, %mask: vector<2xi1>, %v: vector<2xf32>) "None" {
  %0 = spirv.INTEL.MaskedGather %p, %n, %mask, %v {tag} : vector<2x!spirv.ptr<f32, Generic>>, i32, vector<2xi1>, vector<2xf32> -> vector<2xf32>
  spirv.INTEL.MaskedScatter %p, %n, %mask, %0 : vector<2x!spirv.ptr<f32, Generic>>, i32, vector<2xi1>, vector<2xf32>
  spirv.Return
}
