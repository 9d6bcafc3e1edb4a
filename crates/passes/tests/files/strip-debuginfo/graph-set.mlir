// The set that describes graphs goes, and a set that may mean something stays.
// PASSES: strip-debuginfo
spirv.module Logical Vulkan {
  "spirv.ExtInstImport"() {instruction_set = "NonSemantic.Graph.DebugInfo.1"} : () -> ()
  "spirv.ExtInstImport"() {instruction_set = "NonSemantic.Other"} : () -> ()
}
