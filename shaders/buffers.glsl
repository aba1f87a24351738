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
vec3 jobVector(uint field) { return floatsAt(field / 4u).xyz; }

uvec4 packed(vec3 vector, float scalar) { return floatBitsToUint(vec4(vector, scalar)); }
