// RUN: opt
// As in MLIR, an error names the op's location first.
spirv.func @f(%x: f32) "None" {
	spirv.ReturnValue %x : f32 loc("shader.frag":12:5)
}
