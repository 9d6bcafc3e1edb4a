#version 450
// shaded.spv is this after `glslang -V -gVS`, without the name of the folder that it was compiled in.
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform samplerCube sky;
layout(binding = 1) uniform Look { float unused; float gain; } look;
layout(constant_id = 0) const bool is_tinted = false;

struct Light { vec3 tint; float power; };
float total = 0.0;

float limited(float x) {
  for (int i = 0; i < 4; i++) {
    if (x < 0.25) return x;
    x *= 0.5;
  }
  total += 1.0;
  return 0.25;
}

float twice_limited(float x) { return limited(x) + limited(x * x); }

void main() {
  Light light;
  light.tint = texture(sky, normal).rgb;
  light.power = twice_limited(normal.x * look.gain) + twice_limited(fwidth(normal.y));
  if (normal.z < -0.5) discard;
  colour = vec4(light.tint * light.power, total);
  if (is_tinted) colour.r = colour.r / 3.0;
}
