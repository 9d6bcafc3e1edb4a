// RUN: opt -O
spirv.func @gather(%v: vector<3xf32>, %w: vector<4xf32>, %s: f32) -> vector<4xf32> "None" {
  %one = spirv.Constant 1.0 : f32
  %x = spirv.CompositeExtract %v[0 : i32] : vector<3xf32>
  %y = spirv.CompositeExtract %v[1 : i32] : vector<3xf32>
  %z = spirv.CompositeExtract %v[2 : i32] : vector<3xf32>
  %point = spirv.CompositeConstruct %x, %y, %z, %one : (f32, f32, f32, f32) -> vector<4xf32>
  %a = spirv.CompositeInsert %z, %w[0 : i32] : f32 into vector<4xf32>
  %b = spirv.CompositeInsert %x, %a[3 : i32] : f32 into vector<4xf32>
  %sum = spirv.FAdd %point, %b : vector<4xf32>
  %all = spirv.CompositeConstruct %s, %s, %s, %s : (f32, f32, f32, f32) -> vector<4xf32>
  %product = spirv.FMul %sum, %all : vector<4xf32>
  spirv.ReturnValue %product : vector<4xf32>
}

spirv.func @constants() -> vector<2xf32> "None" {
  %v = spirv.Constant dense<[3.0, 4.0]> : vector<2xf32>
  %length = spirv.GL.Length %v : vector<2xf32> -> f32
  %scaled = spirv.VectorTimesScalar %v, %length : (vector<2xf32>, f32) -> vector<2xf32>
  spirv.ReturnValue %scaled : vector<2xf32>
}

// The first component has the lowest bits: 0x0000000200000001, then 0x0007 four times, then 0x0304 and 0x0102.
spirv.func @packed() -> i64 "None" {
  %halves = spirv.Constant dense<[1, 2]> : vector<2xi32>
  %whole = spirv.Bitcast %halves : vector<2xi32> to i64
  spirv.ReturnValue %whole : i64
}

spirv.func @packed_splat() -> vector<2xi32> "None" {
  %sevens = spirv.Constant dense<7> : vector<4xi16>
  %pairs = spirv.Bitcast %sevens : vector<4xi16> to vector<2xi32>
  spirv.ReturnValue %pairs : vector<2xi32>
}

spirv.func @unpacked() -> vector<2xi16> "None" {
  %whole = spirv.Constant 0x01020304 : i32
  %halves = spirv.Bitcast %whole : i32 to vector<2xi16>
  spirv.ReturnValue %halves : vector<2xi16>
}

// SPIR-V defines none of these results.
spirv.func @undefined() -> i32 "None" {
  %zero = spirv.Constant 0 : i32
  %forty = spirv.Constant 40 : i32
  %huge = spirv.Constant 1.0e20 : f32
  %a = spirv.UDiv %forty, %zero : i32
  %b = spirv.ShiftLeftLogical %forty, %forty : i32, i32
  %c = spirv.ConvertFToS %huge : f32 to i32
  %ab = spirv.IAdd %a, %b : i32
  %abc = spirv.IAdd %ab, %c : i32
  spirv.ReturnValue %abc : i32
}

spirv.func @integers(%x: i32, %f: f32) -> i1 "None" {
  %two = spirv.Constant 2 : i32
  %five = spirv.Constant 5 : i32
  %a = spirv.IAdd %two, %x : i32
  %b = spirv.ISub %a, %five : i32
  %less = spirv.FOrdLessThan %f, %f : f32
  %not_less = spirv.LogicalNot %less : i1
  %equal = spirv.IEqual %b, %five : i32
  %false = spirv.Constant false
  %both = spirv.Select %not_less, %equal, %false : i1, i1
  spirv.ReturnValue %both : i1
}
