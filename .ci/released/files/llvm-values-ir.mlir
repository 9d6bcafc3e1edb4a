// RUN: llvm -
spirv.module Physical64 OpenCL {
  spirv.GlobalVariable @vertices : !spirv.ptr<!spirv.array<3 x !spirv.struct<(f32), Block>>, Output>
  spirv.func @table(%c: i1, %p: !spirv.ptr<!spirv.array<70 x i8>, Function>) "None" {
    spirv.mlir.loop {
      spirv.Branch ^header
    ^header:
      %seven = spirv.Constant 7 : i32
      %minus = spirv.SpecConstantOperation wraps "spirv.SNegate"(%seven) : (i32) -> i32
      %v = spirv.Variable init(%minus) : !spirv.ptr<i32, Function>
      %table = spirv.Constant dense<1> : tensor<70xi8> : !spirv.array<70 x i8>
      spirv.Store "Function" %p, %table : !spirv.array<70 x i8>
      spirv.BranchConditional %c, ^continue, ^merge
    ^continue:
      spirv.Branch ^header
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.func @library(%x: vector<2xf32>, %e: vector<2xi32>) -> vector<2xi16> "None" {
    %scaled = spirv.GL.Ldexp %x : vector<2xf32>, %e : vector<2xi32> -> vector<2xf32>
    %error = spirv.CL.erf %scaled : vector<2xf32>
    %short = spirv.INTEL.ConvertFToBF16 %error : vector<2xf32> to vector<2xi16>
    spirv.ReturnValue %short : vector<2xi16>
  }
}
