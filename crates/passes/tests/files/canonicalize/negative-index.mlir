// An index may not be a negative constant.
// PASSES: canonicalize
spirv.func @f(%p: !spirv.ptr<vector<4xf32>, Function>) -> f32 "None" {
  %one = spirv.Constant 1 : si32
  %index = spirv.SNegate %one : si32
  %q = spirv.AccessChain %p[%index] : !spirv.ptr<vector<4xf32>, Function>, si32 -> !spirv.ptr<f32, Function>
  %x = spirv.Load "Function" %q : f32
  spirv.ReturnValue %x : f32
}
