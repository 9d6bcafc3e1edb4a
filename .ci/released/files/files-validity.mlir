// Code that nothing reaches may compute in a circle.
// PASSES: canonicalize
spirv.func @f(%p: !spirv.ptr<i32, Function>) "None" {
  %four = spirv.Constant 4 : i32
  spirv.mlir.loop {
    spirv.Branch ^header
  ^header:
    spirv.Branch ^merge
  ^continue:
    %outside = spirv.UMod %a, %four : i32
    %a = spirv.UMod %b, %four : i32
    %b = spirv.UMod %a, %four : i32
    spirv.Store "Function" %p, %outside : i32
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge
  }
  spirv.Return
}
// -----
// An index may not be a negative constant.
// PASSES: canonicalize
spirv.func @f(%p: !spirv.ptr<vector<4xf32>, Function>) -> f32 "None" {
  %one = spirv.Constant 1 : si32
  %index = spirv.SNegate %one : si32
  %q = spirv.AccessChain %p[%index] : !spirv.ptr<vector<4xf32>, Function>, si32 -> !spirv.ptr<f32, Function>
  %x = spirv.Load "Function" %q : f32
  spirv.ReturnValue %x : f32
}
// -----
// A type that may only be stored cannot be selected.
// PASSES: canonicalize,spirv-canonicalize-gl
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage, StorageBuffer16BitAccess], []> {
  spirv.func @f(%c: i1, %p: !spirv.ptr<i16, StorageBuffer>, %i: i32, %j: i32) "None" {
    %x = spirv.UConvert %i : i32 to i16
    %y = spirv.UConvert %j : i32 to i16
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^yes, ^no
    ^yes:
      spirv.Store "StorageBuffer" %p, %x : i16
      spirv.Branch ^merge
    ^no:
      spirv.Store "StorageBuffer" %p, %y : i16
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
// -----
// Bounds make no clamp if they fold to reversed ones, or if one is NaN.
// PASSES: spirv-canonicalize-gl
spirv.module Logical GLSL450 {
  spirv.func @folded(%x: i32) -> i32 "None" {
    %high = spirv.Constant 2 : i32
    %low = spirv.IAdd %high, %high : i32
    %above = spirv.SLessThan %low, %x : i32
    %raised = spirv.Select %above, %x, %low : i1, i32
    %below = spirv.SLessThan %raised, %high : i32
    %result = spirv.Select %below, %raised, %high : i1, i32
    spirv.ReturnValue %result : i32
  }
  spirv.func @in_order(%x: i32) -> i32 "None" {
    %low = spirv.Constant 2 : i32
    %high = spirv.IAdd %low, %low : i32
    %above = spirv.SLessThan %low, %x : i32
    %raised = spirv.Select %above, %x, %low : i1, i32
    %below = spirv.SLessThan %raised, %high : i32
    %result = spirv.Select %below, %raised, %high : i1, i32
    spirv.ReturnValue %result : i32
  }
  spirv.func @nan(%x: f32) -> f32 "None" {
    %low = spirv.Constant 0xFFC00000 : f32
    %high = spirv.Constant 1.0 : f32
    %above = spirv.FOrdLessThan %low, %x : f32
    %raised = spirv.Select %above, %x, %low : i1, f32
    %below = spirv.FOrdLessThan %raised, %high : f32
    %result = spirv.Select %below, %raised, %high : i1, f32
    spirv.ReturnValue %result : f32
  }
}
// -----
// A dead end is inlined into a loop's body, and not into its continue block. An export is never erased.
// PASSES: inline,symbol-dce
spirv.module Logical GLSL450 {
  spirv.func @exported() "None" attributes {sym_visibility = "private", linkage_attributes = #spirv.linkage_attributes<linkage_name = "e", linkage_type = <Export>>} {
    spirv.Return
  }
  spirv.func @assume(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^merge, ^never
    ^never:
      spirv.Unreachable
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @f(%c: i1) "None" {
    spirv.FunctionCall @exported() : () -> ()
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      spirv.BranchConditional %c, ^body, ^merge
    ^body:
      spirv.FunctionCall @assume(%c) : (i1) -> ()
      spirv.Branch ^continue
    ^continue:
      spirv.FunctionCall @assume(%c) : (i1) -> ()
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
// -----
// No phi may hold a sampler, and a parameter's decoration would be lost.
// PASSES: inline{default-pipeline=}
spirv.module Logical GLSL450 {
  spirv.func @pass(%s: !spirv.Sampler) -> !spirv.Sampler "None" {
    spirv.Branch ^next
  ^next:
    spirv.ReturnValue %s : !spirv.Sampler
  }
  spirv.func @poll(%p: !spirv.ptr<i32, Private> {spirv.decoration = #spirv.decoration<Volatile>}) "None" {
    %x = spirv.Load "Private" %p : i32
    spirv.Return
  }
  spirv.func @f(%s: !spirv.Sampler, %p: !spirv.ptr<i32, Private>) "None" {
    %t = spirv.FunctionCall @pass(%s) : (!spirv.Sampler) -> !spirv.Sampler
    spirv.FunctionCall @poll(%p) : (!spirv.ptr<i32, Private>) -> ()
    spirv.Return
  }
}
// -----
// PASSES: canonicalize{disable-patterns=UModSimplification}
spirv.func @f(%x: i32) -> i1 "None" {
  %four = spirv.Constant 4 : i32
  %a = spirv.UMod %x, %four : i32
  %b = spirv.UMod %a, %four : i32
  %same = spirv.IEqual %x, %b : i32
  %differs = spirv.LogicalNot %same : i1
  spirv.ReturnValue %differs : i1
}
// -----
// PASSES: canonicalize{enable-patterns={(anonymous namespace)::ConvertLogicalNotOfINotEqual,UModSimplification}}
spirv.func @f(%x: i32) -> i1 "None" {
  %four = spirv.Constant 4 : i32
  %a = spirv.UMod %x, %four : i32
  %b = spirv.UMod %a, %four : i32
  %same = spirv.IEqual %x, %b : i32
  %differs = spirv.LogicalNot %same : i1
  spirv.ReturnValue %differs : i1
}
// -----
// Four parts make two wide components, and the buffer that stays is coherent if a view was.
// PASSES: spirv-unify-aliased-resource
!halves = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf16>, stride=4> [0])>, StorageBuffer>
!doubles = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<2xf64>, stride=16> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @halves bind(0, 0) {aliased} : !halves
  spirv.GlobalVariable @doubles bind(0, 0) {aliased, coherent} : !doubles
  spirv.func @f(%i: i32) -> vector<2xf64> "None" {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @doubles : !doubles
    %p = spirv.AccessChain %base[%zero, %i] : !doubles, i32, i32 -> !spirv.ptr<vector<2xf64>, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %p : vector<2xf64>
    spirv.ReturnValue %x : vector<2xf64>
  }
}
// -----
// An array of buffers gets no stride, and a copy follows the new layout.
// PASSES: decorate-spirv-composite-type-layout
!pair = !spirv.struct<(f32, vector<2xf32>)>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.GlobalVariable @many bind(0, 0) : !spirv.ptr<!spirv.array<2 x !spirv.struct<(f32, f32), Block>>, Uniform>
  spirv.GlobalVariable @one bind(0, 1) : !spirv.ptr<!pair, StorageBuffer>
  spirv.func @f(%local: !spirv.ptr<!pair, Function>) "None" {
    %p = spirv.mlir.addressof @one : !spirv.ptr<!pair, StorageBuffer>
    spirv.CopyMemory "Function" %local, "StorageBuffer" %p ["Volatile"] : !pair
    spirv.Return
  }
}
// -----
// The module's own version decides the interface, a taken name gives way, the argument's uses follow its layout,
// and what is declared already is not declared again.
// PASSES: spirv-lower-abi-attrs
!buffer = !spirv.ptr<!spirv.struct<(f32, !spirv.rtarray<vector<3xf32>>)>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Kernel, Shader], []>, #spirv.resource_limits<>>} {
  spirv.GlobalVariable @k_arg_0 : !spirv.ptr<i32, Private>
  spirv.func @k(%b: !buffer {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    %one = spirv.Constant 1 : i32
    %p = spirv.AccessChain %b[%one] : !buffer, i32 -> !spirv.ptr<!spirv.rtarray<vector<3xf32>>, StorageBuffer>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
}
// -----
// An interface that lists a buffer takes SPIR-V 1.4.
// PASSES: spirv-lower-abi-attrs,spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @k(%x: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
    spirv.Return
  }
}
// -----
// Needs that come of how an op is used: Linkage, VariablePointersStorageBuffer, the scope, and the atomic's width.
// PASSES: spirv-update-vce
spirv.module Logical Vulkan attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Shader, Linkage, VulkanMemoryModel, VulkanMemoryModelDeviceScope, VariablePointers, AtomicFloat16AddEXT, AtomicFloat32AddEXT], [SPV_KHR_vulkan_memory_model, SPV_EXT_shader_atomic_float_add, SPV_EXT_shader_atomic_float16_add]>, #spirv.resource_limits<>>} {
  spirv.func @f(%c: i1, %p: !spirv.ptr<f32, StorageBuffer>, %q: !spirv.ptr<f32, StorageBuffer>, %x: f32) "None" {
    %r = spirv.Select %c, %p, %q : i1, !spirv.ptr<f32, StorageBuffer>
    %old = spirv.EXT.AtomicFAdd <Device> <None> %r, %x : !spirv.ptr<f32, StorageBuffer>
    spirv.Return
  }
}
// -----
// Loading a narrow type takes only the capability to store it.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%p: !spirv.ptr<i16, StorageBuffer>) "None" {
    %x = spirv.Load "StorageBuffer" %p : i16
    spirv.Return
  }
}
// -----
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, StorageBuffer16BitAccess], []>, #spirv.resource_limits<>>} {
  spirv.func @f(%p: !spirv.ptr<i16, StorageBuffer>) "None" {
    %x = spirv.Load "StorageBuffer" %p : i16
    %y = spirv.IAdd %x, %x : i16
    spirv.Return
  }
}
// -----
// Float operations are computed, and what only the device knows is left to it.
// PASSES: spirv-set-spec-constants{freeze}
spirv.module Logical GLSL450 {
  spirv.SpecConstant @x = 1.00048828125 : f32
  spirv.SpecConstant @n = 3 : si32
  "spirv.SpecConstantOp"() <{opcode = "QuantizeToF16", operands = [@x], result_type = f32, sym_name = "one"}> : () -> ()
  "spirv.SpecConstantOp"() <{opcode = "FMod", operands = [-5.0 : f32, 3.0 : f32], result_type = f32, sym_name = "also_one"}> : () -> ()
  "spirv.SpecConstantOp"() <{opcode = "FAdd", operands = [@one, @also_one], result_type = f32, sym_name = "two"}> : () -> ()
  "spirv.ConstantSizeOfEXT"() <{result_type = si32, sym_name = "size", type = !spirv.Sampler}> : () -> ()
  "spirv.SpecConstantOp"() <{opcode = "IMul", operands = [@size, @n], result_type = si32, sym_name = "stride"}> : () -> ()
  spirv.func @f() -> f32 "None" {
    %two = spirv.mlir.referenceof @two : f32
    spirv.ReturnValue %two : f32
  }
}
// -----
// Equal arms stay apart where invocations reconverge maximally.
// PASSES: canonicalize{region-simplify=aggressive}
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], [SPV_KHR_maximal_reconvergence]> {
  spirv.func @f(%c: i1) "None" {
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^yes, ^no
    ^yes:
      spirv.Branch ^merge
    ^no:
      spirv.Branch ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
// -----
// A loop of one block that takes in a construct gets a continue block.
// PASSES: inline
spirv.module Logical GLSL450 {
  spirv.func @spin(%c: i1) "None" attributes {sym_visibility = "private"} {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      "spirv.mlir.continue_target"() : () -> ()
      spirv.BranchConditional %c, ^header, ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @f(%c: i1) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      "spirv.mlir.continue_target"() : () -> ()
      spirv.FunctionCall @spin(%c) : (i1) -> ()
      spirv.BranchConditional %c, ^header, ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}
// -----
// Debug instructions that another non-semantic set uses stay, with those that they need.
// PASSES: strip-debuginfo
spirv.module Logical GLSL450 {
  "spirv.ShaderDebug.DebugInfoNone"() <{sym_name = "unused"}> : () -> ()
  "spirv.ShaderDebug.DebugInfoNone"() <{sym_name = "inner"}> : () -> ()
  "spirv.ShaderDebug.DebugExpression"() <{operands = [@inner], sym_name = "outer"}> : () -> ()
  spirv.func @f() "None" {
    "spirv.ShaderDebug.DebugNoLine"() : () -> ()
    %0 = "spirv.ShaderDebug.DebugNoScope"() : () -> !spirv.Void
    "spirv.ExtInst"(%0) <{instruction = 1 : i32, instruction_set = "NonSemantic.Notes", operands = [@outer, unit]}> : (!spirv.Void) -> ()
    spirv.Return
  }
}
// -----
// A chain whose result is not where its indices lead is refused, not followed.
// PASSES: decorate-spirv-composite-type-layout
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @b : !spirv.ptr<!spirv.struct<(!spirv.struct<(i32)>)>, Uniform>
  spirv.func @f() -> vector<4xi32> "None" {
    %b = spirv.mlir.addressof @b : !spirv.ptr<!spirv.struct<(!spirv.struct<(i32)>)>, Uniform>
    %zero = spirv.Constant 0 : i32
    %0 = "spirv.OpAccessChain"(%b, %zero) : (!spirv.ptr<!spirv.struct<(!spirv.struct<(i32)>)>, Uniform>, i32) -> !spirv.ptr<vector<4xi32>, Uniform>
    %1 = spirv.Load "Uniform" %0 : vector<4xi32>
    spirv.ReturnValue %1 : vector<4xi32>
  }
}
