#version 460
#extension GL_ARM_tensors : require
layout(local_size_x = 4) in;
layout(set = 0, binding = 0) uniform readonly tensorARM<int, 2> sources[2];
layout(set = 0, binding = 1) uniform writeonly tensorARM<int, 2> sums;

// Each invocation reads three elements from its own column on, of the last row of one source.
void main() {
  uint x = gl_LocalInvocationID.x;
  int row[3];
  uint last = tensorSizeARM(sources[gl_WorkGroupID.x], 0) - 1;
  tensorReadARM(sources[gl_WorkGroupID.x], uint[](last, x), row, gl_TensorOperandsOutOfBoundsValueARM, 100);
  tensorWriteARM(sums, uint[](gl_WorkGroupID.x, x), row[0] + row[1] + row[2]);
}
