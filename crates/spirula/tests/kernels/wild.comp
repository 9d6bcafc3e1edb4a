#version 450
// Reads and writes far outside a buffer, and divides by zero.
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { int data[]; };
void main() {
    int i = int(gl_LocalInvocationIndex), far = (i + 1) * 100000 * (i % 2 * 2 - 1), local[2];
    data[far] = 1;
    local[far] = 1;
    atomicAdd(data[far], 1 / data[far]);
    data[i] = data[far] + 7;
}
