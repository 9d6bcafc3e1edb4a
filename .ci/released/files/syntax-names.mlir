// RUN: opt --verify-roundtrip
// The names of addresses are made from any symbol, and names go on from those outside a function.
%outer = spirv.Constant 1.0 : f32
%sum = spirv.FAdd %outer, %outer : f32
func.func @inner(!spirv.struct<Named, (f32 [Location=1, Flat])>, !spirv.struct<(f32 [Location=1, Flat])>) {
^entry(%a: !spirv.struct<Named, (f32 [Location=1, Flat])>, %b: !spirv.struct<(f32 [Flat, Location=1])>):
  %x = spirv.Constant 2.0 : f32
  %y = spirv.FNegate %x : f32
  return
}
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @"@a" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"\C3\A9" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @".a" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"-a" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"$a" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @" a" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"\0Aa" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"(a" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"a(b" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"*" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"\01" : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @"9" : !spirv.ptr<f32, Private>
  spirv.func @f() "None" {
    %0 = spirv.mlir.addressof @"@a" : !spirv.ptr<f32, Private>
    %1 = spirv.mlir.addressof @"\C3\A9" : !spirv.ptr<f32, Private>
    %2 = spirv.mlir.addressof @".a" : !spirv.ptr<f32, Private>
    %3 = spirv.mlir.addressof @"-a" : !spirv.ptr<f32, Private>
    %4 = spirv.mlir.addressof @"$a" : !spirv.ptr<f32, Private>
    %5 = spirv.mlir.addressof @" a" : !spirv.ptr<f32, Private>
    %6 = spirv.mlir.addressof @"\0Aa" : !spirv.ptr<f32, Private>
    %7 = spirv.mlir.addressof @"(a" : !spirv.ptr<f32, Private>
    %8 = spirv.mlir.addressof @"a(b" : !spirv.ptr<f32, Private>
    %9 = spirv.mlir.addressof @"*" : !spirv.ptr<f32, Private>
    %11 = spirv.mlir.addressof @"\01" : !spirv.ptr<f32, Private>
    %12 = spirv.mlir.addressof @"9" : !spirv.ptr<f32, Private>
    spirv.Return
  }
}
