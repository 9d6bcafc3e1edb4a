// RUN: opt --mlir-print-debuginfo
#early = loc("a.comp":1:2 to :9)
spirv.func @f(%x: f32 loc("x"(#early)), %y: f32) "None" {
  %0 = spirv.FAdd %x, %y : f32 loc(fused<"cse">[#early, unknown, "b.comp":3:4 to 5:6])
  %1 = spirv.FNegate %0 : f32 loc(#late)
  spirv.Return
} loc(unknown)
#late = loc(callsite("callee" at #early))
