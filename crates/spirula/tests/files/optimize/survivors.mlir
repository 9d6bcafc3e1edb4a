// RUN: opt -O --split-input-file --mlir-print-debuginfo --mlir-print-local-scope
// Floats keep their bits: only the plain product with 1 goes. Source lines stay.
spirv.func @floats(%x: f32) -> f32 "None" {
  %zero = spirv.Constant 0.0 : f32
  %one = spirv.Constant 1.0 : f32
  %a = spirv.FMul %x, %one : f32 loc("a.glsl":1:1)
  %b = spirv.FAdd %a, %zero : f32 loc("a.glsl":2:1)
  %c = spirv.FMul %b, %one {no_contraction} : f32 loc("a.glsl":3:1)
  %d = spirv.FMul %c, %zero : f32 loc("a.glsl":4:1)
  spirv.ReturnValue %d : f32
}

// -----
// Under another rounding, the device computes the quotient.
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, RoundingModeRTZ], []> {
  spirv.func @third() -> f32 "None" {
    %one = spirv.Constant 1.0 : f32
    %three = spirv.Constant 3.0 : f32
    %third = spirv.FDiv %one, %three : f32
    spirv.ReturnValue %third : f32
  }
}

// -----
// Volatile loads stay, and so does a load after a barrier. The last one repeats the one before it.
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @cell : !spirv.ptr<i32, Workgroup>
  spirv.func @loads() -> i32 "None" {
    %p = spirv.mlir.addressof @cell : !spirv.ptr<i32, Workgroup>
    %unused = spirv.Load "Workgroup" %p ["Volatile"] : i32
    %a = spirv.Load "Workgroup" %p : i32
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    %b = spirv.Load "Workgroup" %p : i32
    %c = spirv.Load "Workgroup" %p : i32
    %sum = spirv.IAdd %a, %b : i32
    %all = spirv.IAdd %sum, %c : i32
    spirv.ReturnValue %all : i32
  }
}

// -----
// A sum over a subgroup is neither shared with one in other control flow, nor made unconditional.
spirv.func @subgroup(%c: i1, %x: i32) -> i32 "None" {
  %all = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %x : i32 -> i32
  %chosen = spirv.mlir.selection -> i32 {
    spirv.BranchConditional %c, ^then, ^merge(%all : i32)
  ^then:
    %some = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %x : i32 -> i32
    spirv.Branch ^merge(%some : i32)
  ^merge(%phi: i32):
    spirv.mlir.merge %phi : i32
  }
  spirv.ReturnValue %chosen : i32
}

// -----
// A division stays under its guard, and a load that is not uniform goes on saying so.
spirv.func @guarded(%c: i1, %x: i32) -> i32 "None" {
  %v = spirv.Variable : !spirv.ptr<i32, Function>
  spirv.Store "Function" %v, %x : i32
  spirv.mlir.selection {
    spirv.BranchConditional %c, ^then, ^merge
  ^then:
    %ten = spirv.Constant 10 : i32
    %q = spirv.UDiv %ten, %x : i32
    spirv.Store "Function" %v, %q : i32
    spirv.Branch ^merge
  ^merge:
    spirv.mlir.merge
  }
  %r = spirv.Load "Function" %v {non_uniform} : i32
  spirv.ReturnValue %r : i32
}

// -----

// A function that has a mode, but is no entry point, keeps its body.
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses], []> {
  spirv.func @helper() "None" {
    spirv.Return
  }
  spirv.func @main() "None" {
    spirv.FunctionCall @helper() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
  spirv.ExecutionMode @helper "ContractionOff"
}
