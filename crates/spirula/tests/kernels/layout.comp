#version 450
// A row-major matrix, strides with padding, and an array's length.
layout(local_size_x = 1) in;
layout(std140, binding = 0) buffer Data { layout(row_major) mat2x3 matrix; float padded[]; };
void main() {
    vec3 product = matrix * vec2(1.0, 10.0);
    for (int i = 0; i < 3; i++) padded[i] = product[i] + matrix[1][i] * float(padded.length());
}
