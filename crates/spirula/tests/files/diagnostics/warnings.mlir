// RUN: opt --convert-spirv-to-llvm=client-api=Vulkan --split-input-file --verify-diagnostics
// expected-warning @below {{Vulkan has no address space mapping}}
module @expected {}
// -----
module @unexpected {}
// -----
// expected-error @below {{address space mapping}}
module @taken_for_an_error {}
