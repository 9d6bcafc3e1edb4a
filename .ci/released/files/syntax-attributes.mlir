// RUN: opt --allow-unregistered-dialect --verify-roundtrip
#map = affine_map<(d0) -> (d0 + 1)>
"my.numbers"() {a = 255 : i8, b = 255 : ui8, c = -0x10 : si16, d = [1, 2.5, 0x7FF0000000000000 : f64], e = 1 : i1, f = 3 : index, g = 5 : i128} : () -> ()
"my.floats"() {a = [0.7 : f32, 0.1 : f32, -0.0 : f32, 1234567.0 : f32, 1.0e-45 : f32], b = [0.1, 1.0e300, 0.00123456789], c = [0.333 : f16, 0.333 : bf16, 448.0 : f8E4M3FN]} : () -> ()
"my.texts"() {a = "tab\t \"quoted\" \\ caf\C3\A9", "b c" = @"d e"::@f, g = "typed" : i32, h = #my.thing<[1, ">"]> : f32, m = #map} : () -> ()
"my.elements"() {
  a = dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>, b = dense<[7, 7]> : vector<2xi32>, c = dense<"0x0000803F00000040"> : tensor<2xf32>,
  d = dense<"0x05"> : tensor<3xi1>, e = dense<> : tensor<0xf32>, f = array<i16: -1, 2>, g = array<i1: true>,
  h = dense_resource<weights> : tensor<2xi8>, i = dense<1.5> : !spirv.arm.tensor<8x8xf16>
} : () -> ()
"my.types"() <{own = 1}> {
  a = [memref<?x4xf32, 3>, tensor<*xi1>, vector<2x2xf16>, vector<[4]xf32>, complex<f64>, tuple<>, (i1) -> (() -> ()), !my.type<a>],
  b = !spirv.struct<Node, (!spirv.ptr<!spirv.struct<Node>, PhysicalStorageBuffer> [0], !spirv.rtarray<f32, stride=4> [8, Restrict, Location=1]), Block>
} : () -> ()
"my.targets"() {
  a = #spirv.target_env<#spirv.vce<v1.6, [Shader], []>, api=Vulkan, ARM:IntegratedGPU:7, #spirv.resource_limits<subgroup_size = 16, max_compute_workgroup_invocations = 128>>,
  b = #spirv.entry_point_abi<target_width = 8, workgroup_size = [1, 2]>, c = #spirv.interface_var_abi<(1, 2), Uniform>,
  d = #spirv.linkage_attributes<linkage_name = "x", linkage_type = <Export>>, e = #spirv.memory_access<Aligned | Volatile>
} : () -> ()
{-# dialect_resources: {builtin: {weights: "0x010000000A0B", unused: "0x01000000"}} #-}
