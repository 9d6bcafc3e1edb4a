// RUN: opt --split-input-file --verify-roundtrip
// The types and attributes that MLIR lacks.
spirv.SpecConstant @n = 2 : i32
func.func private @types(
  !spirv.Sampler, !spirv.Opaque<"a \"name\"">, !spirv.UntypedPointerKHR<Workgroup, {array_stride = 4 : i32}>,
  !spirv.Event<{distinct = 1 : i32}>, !spirv.Image<!spirv.Void, Dim2D, 0, 0, 0, 0, Unknown, ReadOnly>, !spirv.Int<4, 0>,
  !spirv.array<@n x f32>, !spirv.array<(5 : si32) x vector<16xf16>, stride=32, {distinct = 2 : i32}>,
  !spirv.ptr<f8E5M2, 9999, stride=4>, !spirv.struct<"a b", (), Block>,
  !spirv.struct<(f32 [Offset=4, UserSemantic="a", OffsetIdEXT=4 : i32], f32 [decoration_6999=[1, 2]])>)
func.func private @attributes() attributes {
  a = [#spirv.null, #spirv.undef, #spirv.replicate<1 : i32>, #spirv.anchor<"a0">],
  b = #spirv.constant<[1 : i32], !spirv.array<1 x i32>>, c = #spirv.scope<9>, d = #spirv.memory_access<Volatile|1024>,
  e = #spirv.vce<v1.6, [Shader, 99999], ["SPV_NEW_thing"]>}

// -----
// Ops whose custom form would lose something are printed in generic form.
spirv.func @generic(%v: vector<2xf32>, %p: !spirv.ptr<f32, Function, stride=4>) "None" {
  %0 = "spirv.CompositeExtract"(%v) <{indices = [0 : i32]}> {relaxed_precision} : (vector<2xf32>) -> f32
  %1 = "spirv.Constant"() <{value = 1.0 : f32}> {debug.name = "one"} : () -> f32
  %2 = "spirv.GL.SmoothStep"(%0, %0, %1) : (f32, f32, f32) -> f32
  "spirv.mlir.selection"() <{selection_control = #spirv.selection_control<None>}> ({}) {tag} : () -> ()
  spirv.Return
}

// -----
// What MLIR prints and cannot read.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @both bind(0, 1) built_in("SampleId") : !spirv.ptr<i32, Input>
  spirv.func @f(%p: !spirv.ptr<i32, Workgroup>, %x: i32) "None" {
    spirv.INTEL.SubgroupBlockWrite %p, %x : i32
    spirv.Store "Workgroup" %p, %x : i32 {tag}
    spirv.CopyMemory  "Workgroup" %p,  "Workgroup" %p,  {tag} : i32
    spirv.Return
  }
}

// -----
// In an alias, a struct's name is enough.
!next = !spirv.ptr<!spirv.struct<List>, PhysicalStorageBuffer>
func.func private @list(!spirv.struct<List, (i32, !next)>)
