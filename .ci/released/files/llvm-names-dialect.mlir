// RUN: opt --convert-spirv-to-llvm
spirv.module @"$0\22" Physical64 OpenCL {
  spirv.GlobalVariable @a bind(0, 0) : !spirv.ptr<i32, Uniform>
  spirv.GlobalVariable @"$0\22_a_descriptor_set0_binding0" : !spirv.ptr<i32, CrossWorkgroup>
  spirv.GlobalVariable @"-o \FF\0A\5C</script>\C3\A9" : !spirv.ptr<i32, CrossWorkgroup>
  spirv.GlobalVariable @llvm.used initializer(@"-o \FF\0A\5C</script>\C3\A9") : !spirv.ptr<!spirv.ptr<i32, CrossWorkgroup>, CrossWorkgroup>
  spirv.func @sinf(f32) -> f32 "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "sinf", linkage_type = <Import>>}
  spirv.func @memcpy() "None" { spirv.Return }
  spirv.func @"\01a\00\5C0"() "None" { spirv.Return }
  spirv.func @_Z22__spirv_ControlBarrieriii() "None" {
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
    spirv.FunctionCall @memcpy() : () -> ()
    spirv.Return
  }
}
