#version 450
// Loops that end at a different time in each invocation, with a call, a switch and early exits.
layout(local_size_x = 20) in;
layout(binding = 0) buffer Data { uint data[]; };
uint steps(uint n) {
    for (uint count = 0;; count++) {
        if (n <= 1) return count;
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    }
}
void main() {
    uint i = gl_GlobalInvocationID.x, seen[4] = uint[](0, 0, 0, 0);
    for (uint k = 0; k < i % 7; k++) {
        switch (k) {
            case 1: continue;
            case 2: seen[0] += 100;
            default: seen[(i + k) % 4] += steps(data[i] + k);
        }
    }
    data[i] = seen[0] + 2 * seen[1] + 3 * seen[2] + 4 * seen[3];
}
