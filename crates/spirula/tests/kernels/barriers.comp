#version 450
// A prefix sum in workgroup memory, with barriers in a loop, and an atomic total.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint SCALE = 1;
layout(binding = 0) buffer Data { uint total; uint data[]; };
shared uint sums[gl_WorkGroupSize.x];
void main() {
    uint i = gl_LocalInvocationIndex;
    sums[i] = data[gl_GlobalInvocationID.x] * SCALE;
    atomicAdd(total, sums[i]);
    for (uint step = 1; step < gl_WorkGroupSize.x; step *= 2) {
        barrier();
        uint before = i >= step ? sums[i - step] : 0;
        barrier();
        sums[i] += before;
    }
    data[gl_GlobalInvocationID.x] = sums[i];
}
