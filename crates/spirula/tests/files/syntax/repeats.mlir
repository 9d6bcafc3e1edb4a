// RUN: opt --split-input-file --verify-diagnostics --allow-unregistered-dialect
// Lines that look like an earlier one, and must not be taken for it by the parser or the printer.

// Operands in another order, once and twice; one name among several results; a name in a string.
func.func @operands(%a: f32, %b: f32) {
  %0 = arith.subf %a, %a : f32
  %1 = arith.subf %a, %b : f32
  %2 = arith.subf %b, %a : f32
  %3:2 = "some.pair"() : () -> (f32, f32)
  %4 = arith.subf %3#0, %3#1 : f32
  %5 = arith.subf %3#1, %3#0 : f32
  %6 = arith.subf %3#0, %3#1 : f32
  %7 = arith.negf %a {note = "%a"} : f32
  %8 = arith.negf %b {note = "%b"} : f32
  %9 = arith.negf %a {note = "%arg0 ^bb1"} : f32
  %10 = arith.negf %b {note = "%arg0 ^bb1"} : f32
  %11 = arith.negf %a : f32 // %a
  %12 = arith.negf %b : f32 // %a
  return
}

// -----

// The same words, which go on in the next line.
func.func @continued(%a: f32) {
  %0 = arith.constant 1
  %1 = arith.constant 1
  %2 = arith.constant 1
    : i8
  "some.op"() : () -> ()
  %3 = arith.negf %a : f32
  %4 = arith.negf %a : f32
    loc("here")
  %5 = arith.negf %a : f32 %6 = arith.negf %a : f32
  %7 = arith.negf %5 : f32 %8 = arith.negf %6 : f32
  func.return
}
func.func @returns_nothing() {
  func.return
}
func.func @returns_below(%a: f32) -> f32 {
  func.return
    %a : f32
}

// -----

// A value that is defined later has no type yet.
spirv.func @later(%x: i32) -> i32 "None" {
  %0 = spirv.SNegate %x : i32
  spirv.Branch ^first
^second:
  %1 = spirv.SNegate %later : i32
  spirv.ReturnValue %1 : i32
^first:
  %later = spirv.SNegate %0 : i32
  spirv.Branch ^second
}

// -----

spirv.func @wrong_type(%a: f32, %b: i32) "None" {
  %0 = spirv.FNegate %a : f32
  %1 = spirv.FNegate %b : f32 // expected-error {{'%b' has the type 'i32'}}
  spirv.Return
}

// -----

spirv.func @named_twice(%a: f32) "None" {
  %0 = spirv.FNegate %a : f32
  // expected-error @+1 {{1 results, but 2 are named}}
  %1, %2 = spirv.FNegate %a : f32
  %3 = spirv.FNegate %a : f32
  spirv.Return
}

// -----

spirv.func @no_block() "None" {
  spirv.Branch ^one
^one:
  // expected-error @+1 {{no block '^nowhere'}}
  spirv.Branch ^nowhere
^two:
  spirv.Return
}

// -----

// Blocks in another order, once and twice.
spirv.func @edges(%c: i1, %x: i32, %y: i32) "None" {
  spirv.BranchConditional %c, ^one(%x : i32), ^one(%y : i32)
^one(%2: i32):
  spirv.BranchConditional %c, ^two(%x : i32), ^three(%y : i32)
^two(%3: i32):
  spirv.BranchConditional %c, ^three(%y : i32), ^two(%x : i32)
^three(%4: i32):
  spirv.BranchConditional %c, ^one(%y : i32), ^one(%x : i32)
^never:
  spirv.Return
}
