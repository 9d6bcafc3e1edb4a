// RUN: opt --split-input-file --convert-spirv-to-llvm=client-api=OpenCL
spirv.module @m Logical GLSL450 {
  spirv.GlobalVariable @weights bind(2, 5) : !spirv.ptr<!spirv.array<4 x f32>, UniformConstant>
  spirv.GlobalVariable @shade {location = 3 : i32} : !spirv.ptr<f32, Output>
  spirv.func @main(%i: i32, %lit: i1) "DontInline" {
    %all = spirv.mlir.addressof @weights : !spirv.ptr<!spirv.array<4 x f32>, UniformConstant>
    %one = spirv.AccessChain %all[%i] : !spirv.ptr<!spirv.array<4 x f32>, UniformConstant>, i32 -> !spirv.ptr<f32, UniformConstant>
    %x = spirv.Load "UniformConstant" %one ["Aligned", 4] : f32
    spirv.mlir.selection {
      spirv.BranchConditional %lit, ^then, ^end
    ^then:
      %sum = spirv.GroupFAdd <Workgroup> <Reduce> %x : f32
      %out = spirv.mlir.addressof @shade : !spirv.ptr<f32, Output>
      spirv.Store "Output" %out, %sum : f32
      spirv.Branch ^end
    ^end:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.ExecutionMode @main "SubgroupSize", 8
}
// -----
// What MLIR has no lowering for: a switch with a result, a specialization constant, an atomic and a matrix.
spirv.module Logical GLSL450 {
  spirv.SpecConstant @k = 6 : i32
  spirv.func @pick(%s: i32, %p: !spirv.ptr<i32, Workgroup>, %m: !spirv.matrix<2 x vector<2xf32>>) -> i32 "None" {
    %k = spirv.mlir.referenceof @k : i32
    %x = spirv.CompositeExtract %m[1 : i32, 0 : i32] : !spirv.matrix<2 x vector<2xf32>>
    %r = spirv.mlir.selection -> i32 {
      spirv.Switch %s : i32, [default: ^end(%k : i32), -2: ^add]
    ^add:
      %old = spirv.AtomicXor <Workgroup> <None> %p, %k : !spirv.ptr<i32, Workgroup>
      spirv.Branch ^end(%old : i32)
    ^end(%v: i32):
      spirv.mlir.merge %v : i32
    }
    spirv.ReturnValue %r : i32
  }
}
// -----
func.func @stays(%x: ui8) -> ui8 {
  %y = spirv.BitReverse %x : ui8
  return %y : ui8
}
// -----
spirv.func @refused() "None" {
  spirv.EmitVertex
  spirv.Return
}
