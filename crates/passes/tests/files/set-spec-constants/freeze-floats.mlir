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
