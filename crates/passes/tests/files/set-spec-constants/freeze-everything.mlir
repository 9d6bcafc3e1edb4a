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
