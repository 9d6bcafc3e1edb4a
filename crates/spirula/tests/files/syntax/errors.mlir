// RUN: opt --split-input-file --verify-diagnostics=strict --output-split-marker=
spirv.func @f(%a: f32) "None" {
  %0 = spirv.FastAdd %a, %a : f32 // expected-error {{unknown op 'spirv.FastAdd'}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  "spirv.Nothing"() : () -> () // expected-error {{unknown op 'spirv.Nothing'}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = linalg.fill // expected-error {{the dialect 'linalg' is not supported}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  "my.op"() : () -> () // expected-error {{'my.op' is not supported}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef : !llvm.token // expected-error {{'!llvm.token' is not supported}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.FNegate %nowhere : f32 // expected-error {{'%nowhere' is not defined}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %a = spirv.Undef : f32 // expected-error {{'%a' is defined twice}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Not %a : i32 // expected-error {{has the type 'f32', but is used as 'i32'}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.FNegate %a#1 : f32 // expected-error {{has no result #1}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0:2 = spirv.Undef : f32 // expected-error {{has 1 results, but 2 are named}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.FAdd %a : f32 // expected-error {{takes 2 operands}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.FAdd %a, %a // expected-error {{expected ':'}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  spirv.Branch ^nowhere // expected-error {{no block '^nowhere'}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Constant 256 : i8 // expected-error {{out of range}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Constant -1 : ui8 // expected-error {{out of range}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Constant 1 : f32 // expected-error {{needs a decimal point}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Constant dense<[1, 2]> : vector<3xi32> // expected-error {{shape of their type}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Constant dense<"0x00"> : vector<2xi32> // expected-error {{are not 2 elements}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef {x, x} : f32 // expected-error {{given twice}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef {x = "\q"} : f32 // expected-error {{unknown escape}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = "spirv.Undef"() <{x}> : () -> f32 // expected-error {{no property 'x'}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef : f32 loc(#nowhere) // expected-error {{not defined as a location}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef : !spirv.array<0 x f32> // expected-error {{length of 0}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef : !spirv.ptr<index, Input> // expected-error {{cannot be a part}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef : !spirv.struct<(f32 [0], f32)> // expected-error {{all members have an offset}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef : !spirv.struct<A> // expected-error {{needs its members}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  %0 = spirv.Undef : !spirv.struct<(!spirv.struct<A, (f32)>, !spirv.struct<A, (i32)>)> // expected-error {{other members}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  spirv.MemoryBarrier <Galaxy>, <None> // expected-error {{unknown Scope 'Galaxy'}}
  spirv.Return
}
// -----
spirv.func @f(%a: f32) "None" {
  "spirv.BranchConditional"(%a)[^x, ^x] : (f32) -> () // expected-error {{operandSegmentSizes}}
  spirv.Return
}
