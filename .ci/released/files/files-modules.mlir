// A symbol inside a type is a use, and the workgroup size needs none.
// PASSES: symbol-dce
spirv.module Logical GLSL450 {
  "spirv.SpecConstant"() <{default_value = 4 : i32, sym_name = "length"}> {sym_visibility = "private"} : () -> ()
  "spirv.SpecConstant"() <{default_value = 4 : i32, sym_name = "unused"}> {sym_visibility = "private"} : () -> ()
  "spirv.GlobalConstant"() <{result_type = vector<3xi32>, sym_name = "size", value = dense<2> : vector<3xi32>}> {built_in = "WorkgroupSize", sym_visibility = "private"} : () -> ()
  spirv.GlobalVariable @tile : !spirv.ptr<!spirv.array<@length x f32>, Workgroup>
}
// -----
// Freezing everything reaches operations, composites, array lengths and execution modes.
// PASSES: spirv-set-spec-constants{0=6},spirv-set-spec-constants{freeze}
spirv.module Logical GLSL450 {
  spirv.SpecConstant @n spec_id(0) = 4 : i32
  "spirv.SpecConstantOp"() <{opcode = "IMul", operands = [@n, 2 : i32], result_type = i32, sym_name = "twice"}> : () -> ()
  spirv.SpecConstantComposite @pair (@n, @twice) : vector<2xi32>
  spirv.GlobalVariable @tile : !spirv.ptr<!spirv.array<@twice x f32>, Workgroup>
  spirv.func @main() -> i32 "None" {
    %pair = spirv.mlir.referenceof @pair : vector<2xi32>
    %last = spirv.SpecConstantOperation wraps "spirv.CompositeExtract"(%pair) <{indices = [1 : i32]}> : (vector<2xi32>) -> i32
    spirv.ReturnValue %last : i32
  }
  "spirv.ExecutionModeId"() <{execution_mode = #spirv.execution_mode<LocalSizeId>, fn = @main, values = [@n, 1 : i32, 1 : i32]}> : () -> ()
}
// -----
// PASSES: spirv-set-spec-constants{0=300}
spirv.module Logical GLSL450 {
  spirv.SpecConstant @n spec_id(0) = 4 : i8
}
// -----
// PASSES: spirv-extract-entry-point{mian}
spirv.module Logical GLSL450 {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "Vertex" @main
}
// -----
// Built-ins and linkage have needs too.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Linkage, DrawParameters], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @first built_in("BaseVertex") : !spirv.ptr<i32, Input>
  spirv.func @outside() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "outside", linkage_type = <Import>>}
}
// -----
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @wide : !spirv.ptr<f64, Private>
}
// -----
// The arguments and results of a graph become globals.
// PASSES: spirv-lower-abi-attrs
!tensor = !spirv.arm.tensor<4xf32>
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.6, [GraphARM], []>, #spirv.resource_limits<>>} {
  spirv.ARM.Graph @copy(%in: !tensor {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) -> (!tensor {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) attributes {entry_point = true} {
    spirv.ARM.GraphOutputs %in : !tensor
  }
}
// -----
// PASSES: test-spirv-module-combiner
module {
  spirv.module Logical GLSL450 {}
  spirv.module Logical Vulkan {}
}
// -----
// A GLSL function needs Shader before its types need anything, and a group operation needs no extension.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Shader, Float16, Groups], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%x: f16, %lane: i32) "None" {
    %0 = spirv.GL.Sqrt %x : f16
    %1 = spirv.GroupBroadcast <Workgroup> %0, %lane : f16, i32
    spirv.Return
  }
}
