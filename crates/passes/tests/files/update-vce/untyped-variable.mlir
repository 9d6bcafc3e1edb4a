// An untyped variable has the needs of its data, and the extension for those needs SPIR-V 1.4.
// PASSES: spirv-update-vce
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Linkage, UntypedPointersKHR, WorkgroupMemoryExplicitLayoutKHR, VariablePointers], [SPV_KHR_untyped_pointers, SPV_KHR_workgroup_memory_explicit_layout]>, #spirv.resource_limits<>>} {
  "spirv.UntypedVariableKHR"() <{data_type = !spirv.struct<(i32 [0]), Block>, result_type = !spirv.UntypedPointerKHR<Workgroup>, storage_class = #spirv.storage_class<Workgroup>, sym_name = "v"}> : () -> ()
  spirv.func @f() -> !spirv.UntypedPointerKHR<Workgroup> "None" {
    %v = spirv.mlir.referenceof @v : !spirv.UntypedPointerKHR<Workgroup>
    spirv.ReturnValue %v : !spirv.UntypedPointerKHR<Workgroup>
  }
}
