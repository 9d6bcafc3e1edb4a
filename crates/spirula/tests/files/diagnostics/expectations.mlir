// RUN: opt --split-input-file --verify-diagnostics
// The first four parts pass, the third with a warning. The last two fail.
// expected-error @+1 {{unknown op}}
spirv.Nothing
// -----
// expected-error-re @below {{unknown {{[a-z]+}} 'spirv}}
// expected-note @below {{a note of MLIR's}}
spirv.Nothing
// -----
spirv.Nothing
// expected-error @above {{as MLIR words it}}
// -----
spirv.Nothing
// expected-error @-1 {{}}
// -----
spirv.Nothing
// -----
// expected-error @+1 {{never}}
module {}
