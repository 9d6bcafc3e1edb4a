// RUN: opt --split-input-file --map-memref-spirv-storage-class --convert-memref-to-spirv
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @shorts(%data: memref<3x6xi16>, %i: index, %count: i32) {
    %counters = memref.alloc() : memref<2xi32, 3>
    %old = memref.atomic_rmw maxu %count, %counters[%i] : (i32, memref<2xi32, 3>) -> i32
    %x = memref.load %data[%i, %i] : memref<3x6xi16>
    memref.store %x, %data[%i, %i] : memref<3x6xi16>
    return
  }
}
// -----
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.2, [Kernel, Addresses, Int8, Int64, GenericPointer], []>, #spirv.resource_limits<>>} {
  func.func @flags(%flags: memref<?xi1>, %i: index) -> i1 {
    %anywhere = memref.memory_space_cast %flags : memref<?xi1> to memref<?xi1, 1>
    %flag = memref.load %anywhere[%i] : memref<?xi1, 1>
    return %flag : i1
  }
}
