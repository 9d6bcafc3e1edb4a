#version 450
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Data { uint data[]; };

void main() {
  uint i = gl_LocalInvocationIndex, sum, unused;
  uint copy = unused, ratio = 8 / i, below = subgroupShuffleUp(i, 1);
  data[i] = i > 0 ? ratio + below : 0;
  data[8 + i] = ratio;
  data[16 + i] = below;
  if (i < 4) sum = 1;
  data[24 + i] = sum;
  if (i < 4) barrier();
}
