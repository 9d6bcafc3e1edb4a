#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uvec4 data[]; };
void main() {
    uint i = gl_SubgroupInvocationID, mirrored = subgroupShuffle(i * i, 15 - i);
    if (i % 3 != 0) data[i] = uvec4(subgroupExclusiveAdd(i), subgroupBroadcastFirst(i), subgroupBallot(i < 8).x, mirrored);
}
