// RUN: opt --split-input-file --verify-diagnostics --convert-arith-to-spirv
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  // A byte lives in a word here, so casts extend and mask it.
  func.func @narrow(%byte: i8, %half: f16, %flag: i1) -> (i32, i8, f16, i1) {
    %wide = arith.extsi %byte : i8 to i32
    %seven = arith.constant 7 : i32
    %rest = arith.remsi %wide, %seven : i32
    %low = arith.trunci %rest : i32 to i8
    %bound = arith.constant 0.25 : f16
    %most = arith.maxnumf %bound, %half : f16
    %is_ordered = arith.cmpf ord, %most, %half : f16
    %both = arith.xori %is_ordered, %flag : i1
    return %rest, %low, %most, %both : i32, i8, f16, i1
  }
}
// -----
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.2, [Kernel, Addresses, Int8, Int64, GenericPointer], []>, #spirv.resource_limits<>>} {
  // Folds come first, and OpenCL has its own instructions.
  func.func @folded(%x: i64, %y: i64) -> (i64, i1) {
    %one = arith.constant 1 : i64
    %same = arith.muli %one, %x : i64
    %least = arith.minui %same, %y : i64
    %sum, %carry = arith.addui_extended %least, %y : i64, i1
    return %sum, %carry : i64, i1
  }
}
// -----
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  func.func @lacking(%x: f64) -> f64 {
    // expected-error @+1 {{failed to legalize operation 'arith.negf': a 64-bit float needs the capability Float64}}
    %y = arith.negf %x : f64
    return %y : f64
  }
}
