#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_debug_printf : require
layout(local_size_x = 2) in;
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(push_constant) uniform Parameters { vec2 scale; Floats sums; };
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1, rgba8) uniform writeonly image2D target;
layout(binding = 2) buffer Part { float first; } parts[2];

void main() {
  int i = int(gl_GlobalInvocationID.x);
  vec4 colour = textureLod(picture, vec2(0.5 + 0.25 * i, 0.5), 0);
  imageStore(target, ivec2(i, 0), colour);
  sums.at[i] = scale[i] * parts[i].first;
  debugPrintfEXT("%d: %.1v2f", i, colour.rg);
}
