// A symbol inside a type is a use, and the workgroup size needs none.
// PASSES: symbol-dce
spirv.module Logical GLSL450 {
  "spirv.SpecConstant"() <{default_value = 4 : i32, sym_name = "length"}> {sym_visibility = "private"} : () -> ()
  "spirv.SpecConstant"() <{default_value = 4 : i32, sym_name = "unused"}> {sym_visibility = "private"} : () -> ()
  "spirv.GlobalConstant"() <{result_type = vector<3xi32>, sym_name = "size", value = dense<2> : vector<3xi32>}> {built_in = "WorkgroupSize", sym_visibility = "private"} : () -> ()
  spirv.GlobalVariable @tile : !spirv.ptr<!spirv.array<@length x f32>, Workgroup>
}
