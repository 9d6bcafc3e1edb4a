// RUN: llvm -
llvm.func @takes(!llvm.ptr {llvm.byval = i64})
