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
