// RUN: opt --test-spirv-op-availability
// The needs of an op's instruction come first, then those of its attributes.
func.func @f(%x: f32, %v: vector<4xi8>) {
  %0 = spirv.GL.Sin %x : f32
  %1 = spirv.SDot %v, %v : vector<4xi8> -> i32
  %2 = spirv.GroupNonUniformFAdd <Subgroup> <Reduce> %x : f32 -> f32
  spirv.MemoryBarrier <QueueFamily>, <Acquire>
  return
}
