
// PASSES: canonicalize
spirv.func @f(%x: i32) -> i32 "None" {
  %two = spirv.Constant 2 : i32
  %four = spirv.IMul %two, %two : i32
  %sum = spirv.IAdd %four, %x : i32
  spirv.ReturnValue %sum : i32
}
// -----
spirv.func @f(%arg0: i32) -> i32 "None" {
  %cst4_i32 = spirv.Constant 4 : i32
  %0 = spirv.IAdd %arg0, %cst4_i32 : i32
  spirv.ReturnValue %0 : i32
}
// -----
// PASSES: cse
spirv.func @f(%x: f32, %y: f32) -> f32 "None" {
  %a = spirv.FMul %x, %y : f32
  %b = spirv.FMul %y, %x : f32
  %sum = spirv.FAdd %a, %b : f32
  spirv.ReturnValue %sum : f32
}
// -----
spirv.func @f(%arg0: f32, %arg1: f32) -> f32 "None" {
  %0 = spirv.FMul %arg0, %arg1 : f32
  %1 = spirv.FAdd %0, %0 : f32
  spirv.ReturnValue %1 : f32
}
// -----
// PASSES: inline
spirv.module Logical GLSL450 {
  spirv.func @negate(%x: f32) -> f32 "None" attributes {sym_visibility = "private"} {
    %y = spirv.FNegate %x : f32
    spirv.ReturnValue %y : f32
  }
  spirv.func @f(%x: f32) -> f32 "None" {
    %y = spirv.FunctionCall @negate(%x) : (f32) -> f32
    spirv.ReturnValue %y : f32
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f(%arg0: f32) -> f32 "None" {
    %0 = spirv.FNegate %arg0 : f32
    spirv.ReturnValue %0 : f32
  }
}
// -----
// PASSES: symbol-dce
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @unused {sym_visibility = "private"} : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @public : !spirv.ptr<f32, Private>
}
// -----
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @public : !spirv.ptr<f32, Private>
}
// -----
// PASSES: strip-debuginfo
spirv.func @f(%x: f32) -> f32 "None" {
  %y = spirv.FNegate %x {debug.name = "minus"} : f32 loc("a.glsl":3:1)
  spirv.ReturnValue %y : f32
}
// -----
spirv.func @f(%arg0: f32) -> f32 "None" {
  %0 = spirv.FNegate %arg0 : f32
  spirv.ReturnValue %0 : f32
}
// -----
// PASSES: spirv-lower-abi-attrs
spirv.module Logical GLSL450 attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>
} {
  spirv.func @fill(%x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), Uniform>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
    spirv.Return
  }
}
// -----
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @fill_arg_0 bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0])>, Uniform>
  spirv.func @fill() "None" {
    %fill_arg_0_addr = spirv.mlir.addressof @fill_arg_0 : !spirv.ptr<!spirv.struct<(f32 [0])>, Uniform>
    %cst0_i32 = spirv.Constant 0 : i32
    %0 = spirv.AccessChain %fill_arg_0_addr[%cst0_i32] : !spirv.ptr<!spirv.struct<(f32 [0])>, Uniform>, i32 -> !spirv.ptr<f32, Uniform>
    %1 = spirv.Load "Uniform" %0 : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @fill
  spirv.ExecutionMode @fill "LocalSize", 64, 1, 1
}
// -----
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64, Float64], []>, #spirv.resource_limits<>>
} {
  spirv.GlobalVariable @wide : !spirv.ptr<f64, Private>
}
// -----
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Float64, Shader, Matrix], []> attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int64, Float64], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @wide : !spirv.ptr<f64, Private>
}
// -----
// PASSES: decorate-spirv-composite-type-layout
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @b : !spirv.ptr<!spirv.struct<(f32, !spirv.rtarray<vector<3xf32>>)>, StorageBuffer>
}
// -----
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @b : !spirv.ptr<!spirv.struct<(f32 [0], !spirv.rtarray<vector<3xf32>, stride=16> [16])>, StorageBuffer>
}
// -----
// PASSES: spirv-promote-to-replicated-constants
spirv.module Logical GLSL450 {
  spirv.func @f() -> vector<4xf32> "None" {
    %ones = spirv.Constant dense<1.0> : vector<4xf32>
    spirv.ReturnValue %ones : vector<4xf32>
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f() -> vector<4xf32> "None" {
    %0 = spirv.EXT.ConstantCompositeReplicate [1.000000e+00 : f32] : vector<4xf32>
    spirv.ReturnValue %0 : vector<4xf32>
  }
}
// -----
// PASSES: spirv-rewrite-inserts
spirv.module Logical GLSL450 {
  spirv.func @f(%old: vector<2xf32>, %x: f32) -> vector<2xf32> "None" {
    %a = spirv.CompositeInsert %x, %old[0 : i32] : f32 into vector<2xf32>
    %b = spirv.CompositeInsert %x, %a[1 : i32] : f32 into vector<2xf32>
    spirv.ReturnValue %b : vector<2xf32>
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f(%arg0: vector<2xf32>, %arg1: f32) -> vector<2xf32> "None" {
    %0 = spirv.CompositeConstruct %arg1, %arg1 : (f32, f32) -> vector<2xf32>
    spirv.ReturnValue %0 : vector<2xf32>
  }
}
// -----
// PASSES: spirv-unify-aliased-resource
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @a bind(0, 0) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>
  spirv.GlobalVariable @b bind(0, 0) {aliased} : !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>
}
// -----
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @a bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>
}
// -----
// PASSES: spirv-webgpu-prepare
spirv.module Logical GLSL450 {
  spirv.func @f(%x: f32) -> i1 "None" {
    %nan = spirv.IsNan %x : f32
    spirv.ReturnValue %nan : i1
  }
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @f(%arg0: f32) -> i1 "None" {
    %false = spirv.Constant false
    spirv.ReturnValue %false : i1
  }
}
// -----
// PASSES: spirv-canonicalize-gl
spirv.func @f(%x: i32, %low: i32, %high: i32) -> i32 "None" {
  %above = spirv.SLessThan %low, %x : i32
  %raised = spirv.Select %above, %x, %low : i1, i32
  %below = spirv.SLessThan %raised, %high : i32
  %result = spirv.Select %below, %raised, %high : i1, i32
  spirv.ReturnValue %result : i32
}
// -----
spirv.func @f(%arg0: i32, %arg1: i32, %arg2: i32) -> i32 "None" {
  %0 = spirv.GL.SClamp %arg0, %arg1, %arg2 : i32
  spirv.ReturnValue %0 : i32
}
// -----
// PASSES: test-spirv-module-combiner
module {
  spirv.module @a Logical GLSL450 { spirv.GlobalVariable @x : !spirv.ptr<f32, Private> }
  spirv.module @b Logical GLSL450 { spirv.GlobalVariable @x : !spirv.ptr<f32, Private> }
}
// -----
// [a] x -> x_1
module {
  spirv.module Logical GLSL450 {
    spirv.GlobalVariable @x_1 : !spirv.ptr<f32, Private>
    spirv.GlobalVariable @x : !spirv.ptr<f32, Private>
  }
}
// -----
// PASSES: spirv-set-spec-constants{0=64,1=true}
spirv.module Logical GLSL450 {
  spirv.SpecConstant @width spec_id(0) = 8 : i32
  spirv.SpecConstant @fast spec_id(1) = false
}
// -----
spirv.module Logical GLSL450 {
  spirv.SpecConstant @width spec_id(0) = 64 : i32
  spirv.SpecConstant @fast spec_id(1) = true
}
// -----
// PASSES: spirv-extract-entry-point{paint}
spirv.module Logical GLSL450 {
  spirv.func @place() "None" { spirv.Return }
  spirv.func @paint() "None" { spirv.Return }
  spirv.EntryPoint "Vertex" @place
  spirv.EntryPoint "Fragment" @paint
}
// -----
spirv.module Logical GLSL450 {
  spirv.func @paint() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @paint
}
// -----
// PASSES: spirv-repair
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
  spirv.GlobalVariable @view built_in("ViewIndex") : !spirv.ptr<i32, Input>
  spirv.func @main() "None" {
    %p = spirv.mlir.addressof @view : !spirv.ptr<i32, Input>
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main
}
// -----
// spirv-repair: added the capability MultiView, for the BuiltIn ViewIndex
// spirv-repair: added the extension SPV_KHR_multiview, for the Capability MultiView
// spirv-repair: added @view to the interface of 'main'
spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader, MultiView], [SPV_KHR_multiview]> {
  spirv.GlobalVariable @view built_in("ViewIndex") : !spirv.ptr<i32, Input>
  spirv.func @main() "None" {
    %view_addr = spirv.mlir.addressof @view : !spirv.ptr<i32, Input>
    spirv.Return
  }
  spirv.EntryPoint "Vertex" @main, @view
}
