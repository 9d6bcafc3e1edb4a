// RUN: opt --test-spirv-target-env
// A test op becomes its SPIR-V op only if the target allows that.
func.func @a(%p: !spirv.ptr<i32, Workgroup>, %v: i32, %w: vector<4xi8>) attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, AtomicStorage, DotProduct, DotProductInput4x8BitPacked, DotProductInput4x8Bit, Int8], [SPV_KHR_integer_dot_product]>, #spirv.resource_limits<>>} {
  %0 = "test.convert_to_atomic_compare_exchange_weak_op"(%p, %v, %v): (!spirv.ptr<i32, Workgroup>, i32, i32) -> (i32)
  %1 = "test.convert_to_sdot_op"(%v, %v) {format = #spirv.packed_vector_format<PackedVectorFormat4x8Bit>} : (i32, i32) -> (i32)
  %2 = "test.convert_to_sudot_acc_sat_op"(%w, %w, %v) {z} : (vector<4xi8>, vector<4xi8>, i32) -> (i32)
  "test.convert_to_module_op"() : () -> ()
  "test.other"() : () -> ()
  return
}
func.func @b(%b: i1) attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [VulkanMemoryModel, PhysicalStorageBufferAddresses, GroupNonUniformBallot], []>, #spirv.resource_limits<>>} {
  "test.convert_to_module_op"() : () -> ()
  %0 = "test.convert_to_group_non_uniform_ballot_op"(%b) : (i1) -> vector<4xi32>
  return
}
func.func @c(%p: !spirv.ptr<i32, Workgroup>, %v: i32, %w: vector<4xi8>) attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.6, [Kernel, AtomicStorage, DotProduct, DotProductInputAll], []>, #spirv.resource_limits<>>} {
  %0 = "test.convert_to_atomic_compare_exchange_weak_op"(%p, %v, %v): (!spirv.ptr<i32, Workgroup>, i32, i32) -> (i32)
  %2 = "test.convert_to_udot_op"(%w, %w) : (vector<4xi8>, vector<4xi8>) -> (i32)
  return
}
