spirv.func @arithmetic(%i: i32, %s: si32, %f: f32, %v: vector<2xf32>, %m: !spirv.matrix<3 x vector<2xf32>>) "None" {
  %0 = spirv.IAdd %f, %f : f32 // error: not 'f32'
  %1 = "spirv.IAdd"(%i, %s) : (i32, si32) -> i32 // error: 'y' must be 'i32', not 'si32'
  %2 = "spirv.OpIAdd"(%i, %s) : (i32, si32) -> i32
  %3 = "spirv.OpIAdd"(%f, %f) : (f32, f32) -> f32 // error: not 'f32'
  %4 = "spirv.OpIAdd"(%i) : (i32) -> i32 // error: none is left
  %5 = "spirv.FNegate"(%f, %f) : (f32, f32) -> f32 // error: too many operands
  %6 = spirv.SConvert %i : i32 to si32 // error: differ in width
  %7 = spirv.ConvertFToS %v : vector<2xf32> to i32 // error: same shape
  %8 = spirv.Bitcast %v : vector<2xf32> to i32 // error: the bits of
  %9 = spirv.MatrixTimesVector %m, %v : !spirv.matrix<3 x vector<2xf32>>, vector<2xf32> -> vector<2xf32> // error: cannot be multiplied
  %10 = spirv.SDot %i, %i : i32 -> i32 // error: packed vector format
  %11 = "spirv.CompositeExtract"(%v) <{indices = [2 : i32]}> : (vector<2xf32>) -> f32 // error: has no element 2
  %12 = spirv.CompositeConstruct %v, %f : (vector<2xf32>, f32) -> vector<4xf32> // error: do not add up
  %13 = spirv.Constant [1.0 : f32, 2 : i32] : !spirv.struct<(f32, i32)>
  %14 = spirv.Constant [1.0 : f32, 2 : i32] : !spirv.array<2 x f32> // error: must be 'f32'
  %15 = spirv.EXT.ConstantCompositeReplicate [1 : i32] : vector<2xf32> // error: not an element
  %16 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %i cluster_size(%i) : i32, i32 -> i32 // error: must be a constant
  %17 = spirv.GroupNonUniformElect <Device> : i1 // error: Subgroup or Workgroup
  spirv.Return
}
// -----
!image = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
spirv.func @memory(%p: !spirv.ptr<!spirv.struct<(f32)>, Function>, %i: i32, %image: !image, %at: vector<2xi32>) "None" {
  %0 = spirv.AccessChain %p[%i] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i32 -> !spirv.ptr<f32, Function> // error: must be constant
  %1 = "spirv.Load"(%p) : (!spirv.ptr<!spirv.struct<(f32)>, Function>) -> f32 // error: 'result' must be
  %2 = spirv.Variable init(%i) : !spirv.ptr<i32, Function> // error: the initializer must be
  %3 = spirv.ImageFetch %image, %at ["Lod"], %i : !image, vector<2xi32>, i32 -> vector<4xf32>
  %4 = spirv.ImageFetch %image, %at ["Lod"] : !image, vector<2xi32> -> vector<4xf32> // error: call for
  %5 = spirv.ImageRead %image, %at : !image, vector<2xi32> -> vector<4xf32> // error: does not suit
  spirv.MemoryBarrier <Device>, <Acquire|Release> // error: more than one ordering
  spirv.Unreachable
}
// -----
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @twice : !spirv.ptr<f32, Private>
  spirv.GlobalVariable @twice : !spirv.ptr<f32, Private> // error: already defined
  spirv.GlobalVariable @tile : !spirv.ptr<!spirv.array<@length x f32>, Workgroup> // error: a type names @length
  "spirv.SpecConstantOp"() <{opcode = "SNegate", operands = [@lost], result_type = i32, sym_name = "k"}> : () -> () // error: @lost is not defined
  spirv.func @declared() "None" // error: needs Import linkage
  spirv.func @main() "None" {
    %0 = spirv.mlir.addressof @twice : !spirv.ptr<i32, Private> // error: the symbol calls for
    %1 = spirv.FunctionCall @main() : () -> i32 // error: result count
    spirv.ReturnValue %1 : i32 // error: the signature calls for 0
  }
  spirv.EntryPoint "Vertex" @main
  "spirv.EntryPoint"() <{execution_model = #spirv.execution_model<Vertex>, fn = @main, interface = []}> {name = "other"} : () -> ()
  spirv.EntryPoint "Vertex" @main // error: an earlier entry point
  spirv.EntryPoint "Vertex" @twice // error: is not a spirv.func
}
// -----
// The break leaves before %late is defined, so only the real flow shows that it does not dominate the merge.
spirv.func @exits(%c: i1) "None" {
  %result = spirv.mlir.loop -> i32 {
    spirv.Branch ^header
  ^header:
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^leave, ^stay
    ^leave:
      "spirv.mlir.break"() : () -> ()
    ^stay:
      spirv.mlir.merge
    }
    %late = spirv.Undef : i32
    spirv.BranchConditional %c, ^next, ^merge
  ^next:
    spirv.Branch ^header
  ^merge:
    spirv.mlir.merge %late : i32 // error: every path
  }
  "spirv.mlir.continue"() : () -> () // error: no construct around it
}
// -----
spirv.func @blocks(%x: i32) "None" {
  %early = spirv.Not %later : i32 // error: every path
  %later = spirv.Not %x : i32
  spirv.mlir.selection { // error: a block before its merge block
    spirv.mlir.merge
  }
  spirv.Branch ^end(%x : i32) // error: block argument 0 is 'i32'
^unreached:
  %itself = spirv.Not %itself : i32
  spirv.Return
^end(%y: f32):
  %last = spirv.Undef : i32 // error: not a terminator
}
// -----
func.func private @abi(vector<2xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Uniform>}) // error: to a scalar only
// -----
// The regions of a top-level op are checked too.
spirv.mlir.selection { // error: inside a function
  %0 = spirv.Undef : i32 // error: is not a terminator
^merge:
  spirv.mlir.merge
}
