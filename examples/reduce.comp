#version 450
// Sums 64 numbers into the first. The loop lacks a barrier, which `spirula run --check` finds.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Numbers { uint numbers[]; };
shared uint sums[64];

void main() {
  uint i = gl_LocalInvocationIndex;
  sums[i] = numbers[i];
  barrier();
  for (uint step = 32; step > 0; step /= 2) {
    if (i < step) sums[i] += sums[i + step];
  }
  if (i == 0) numbers[0] = sums[0];
}
