// The two buffers that every program has. ts/shared/gpu-layouts.ts describes them.

layout(local_size_x = GpuProgram_groupSize) in;

// Whole numbers throughout: a device may flush a float that looks denormal.
layout(set = 0, binding = 0, std430) restrict readonly buffer Scene { uvec4 scene[]; };
layout(set = 0, binding = 1, std430) restrict buffer Work {
  uint tally[GpuTally_size];
  uvec4 work[];
};

vec4 floatsAt(uint quad) { return uintBitsToFloat(scene[quad]); }
uint wordAt(uint quad, uint word) { return scene[quad + word / 4u][word % 4u]; }
uint job(uint field) { return wordAt(0u, field); }
float jobFloat(uint field) { return uintBitsToFloat(job(field)); }
// Two quads, whose last word is something else. Here that lane is zero, as in extension/geometry/octaves.h.
#define Octaves mat2x4
const Octaves ALL_OCTAVES = Octaves(vec4(1.0), vec4(1.0, 1.0, 1.0, 0.0));
Octaves octavesAt(uint quad) { return Octaves(floatsAt(quad), vec4(floatsAt(quad + 1u).xyz, 0.0)); }
float largest(Octaves values) {
  vec4 pairs = max(values[0], values[1]);
  return max(max(pairs.x, pairs.y), max(pairs.z, pairs.w));
}

vec3 jobVector(uint field) { return floatsAt(field / 4u).xyz; }

uvec4 packed(vec3 vector, float scalar) { return floatBitsToUint(vec4(vector, scalar)); }
