// RUN: opt --split-input-file --verify-roundtrip
// Modules, globals, functions, graphs and control flow.

spirv.module @shader Logical GLSL450 requires #spirv.vce<v1.3, [Shader], [SPV_KHR_multiview]> attributes {by = "hand"} {
  spirv.SpecConstant @n spec_id(2) = 8 : i32
  spirv.SpecConstantComposite @pair (@n, @n) : vector<2xi32>
  spirv.EXT.SpecConstantCompositeReplicate @four (@n) : vector<4xi32>
  spirv.GlobalVariable @"0 count" initializer(@n) : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") {flat} : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @data bind(1, 2) : !spirv.ptr<!spirv.struct<Data, (i32 [0, NonWritable]), Block>, StorageBuffer>
  spirv.func @pick(%on: i1, %x: i32 {my.role = "key"}) -> (i32 {my.unit = "px"}) "Inline|Pure" attributes {hot} {
    %zero = spirv.Constant 0 : i32
    %both:2 = spirv.mlir.selection control(Flatten) -> i32, i1 {
      spirv.Switch %x : i32, [default: ^done(%x : i32), 1: ^one, -2: ^never, 3: ^kill] {tag}
    ^one:
      %again = spirv.Constant 0 : i32
      spirv.BranchConditional %on [1, 9], ^done(%again : i32), ^done(%zero : i32)
    ^never:
      spirv.Unreachable
    ^kill:
      spirv.Kill
    ^done(%r: i32):
      spirv.mlir.merge {tag} %r, %on : i32, i1
    }
    spirv.mlir.loop control(Unroll) {
      spirv.Branch ^head(%zero : i32) {tag}
    ^head(%i: i32):
      spirv.BranchConditional %both#1, ^next, ^out
    ^next:
      spirv.Branch ^head(%i : i32)
    ^out:
      spirv.mlir.merge
    }
    spirv.ReturnValue %both#0 {tag} : i32
  }
  spirv.func @main() "None" {
    %p = spirv.mlir.addressof @"0 count" : !spirv.ptr<i32, Private>
    %n = spirv.mlir.referenceof @n : i32
    %m = spirv.SpecConstantOperation wraps "spirv.IMul"(%n, %n) : (i32, i32) -> i32
    %on = spirv.Constant true
    %r = spirv.FunctionCall @pick(%on, %m) {tag} : (i1, i32) -> i32
    spirv.EXT.EmitMeshTasks %r, %r, %r : i32, i32, i32
  }
  spirv.EntryPoint "GLCompute" @main, @id
  spirv.ExecutionMode @main "LocalSize", 4, 2, 1
}

// -----
!t = !spirv.arm.tensor<2x3xi8>
spirv.module Logical Vulkan {
  spirv.GlobalVariable @out bind(0, 0) : !spirv.ptr<!t, UniformConstant>
  spirv.ARM.GraphEntryPoint @net, @out
  spirv.ARM.Graph @net() -> !t attributes {entry_point = true} {
    %w = spirv.ARM.GraphConstant {graph_constant_id = 1 : i32} : !t
    spirv.ARM.GraphOutputs %w : !t
  }
}

// -----
// Other dialects, and a use that comes before its definition.
module @outer attributes {my.flag} {
  func.func private @split(f32 {my.in}) -> (i32, i32)
  func.func @f(%x: f32) -> index {
    %c = arith.constant -3 : i8
    %a, %b = call @split(%x) : (f32) -> (i32, i32)
    %i = builtin.unrealized_conversion_cast %a, %b : i32, i32 to index {tag}
    return %i : index
  }
  spirv.func @g() -> f32 "None" {
    spirv.Branch ^define
  ^use:
    spirv.ReturnValue %late : f32
  ^define:
    %late = spirv.Undef : f32
    spirv.Branch ^use
  }
}

// -----
// An attribute needs the generic form here, which shows the yield.
spirv.func @yield() "None" {
  %c = spirv.Constant 1 : i32
  %0 = "spirv.SpecConstantOperation"() ({
    %1 = spirv.Not %c : i32
    spirv.mlir.yield %1 : i32
  }) {tag} : () -> i32
  spirv.Return
}
