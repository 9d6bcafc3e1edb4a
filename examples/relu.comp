#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; } data;

void main() {
    if (data.values[gl_GlobalInvocationID.x] < 0.0)
        data.values[gl_GlobalInvocationID.x] = 0.0;
}
