// RUN: llvm -
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @"a \22b\22\0A</script>" bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [4], !spirv.rtarray<vector<3xf32>, stride=12> [8]), Block>, StorageBuffer>
  spirv.GlobalVariable @llvm.flags {initial_value = dense<[true, false]> : vector<2xi1>} : !spirv.ptr<vector<2xi1>, Private>
  spirv.func @pick(%i: i32, %c: i1) -> vector<3xf32> "None" {
    %b = spirv.mlir.addressof @"a \22b\22\0A</script>" : !spirv.ptr<!spirv.struct<(f32 [4], !spirv.rtarray<vector<3xf32>, stride=12> [8]), Block>, StorageBuffer>
    %one = spirv.Constant 1 : i32
    %p = spirv.AccessChain %b[%one, %i] : !spirv.ptr<!spirv.struct<(f32 [4], !spirv.rtarray<vector<3xf32>, stride=12> [8]), Block>, StorageBuffer>, i32, i32 -> !spirv.ptr<vector<3xf32>, StorageBuffer>
    %v = spirv.Load "StorageBuffer" %p : vector<3xf32>
    %w = spirv.GL.Fract %v : vector<3xf32>
    spirv.BranchConditional %c, ^end(%v : vector<3xf32>), ^end(%w : vector<3xf32>)
  ^end(%r: vector<3xf32>):
    spirv.ReturnValue %r : vector<3xf32>
  }
}
