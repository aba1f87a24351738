// Takes each ray a few segments further. A dispatch is short, so that no driver's watchdog ends it; the ray then waits
// in the work buffer for the next. Each program says how a ray bounces, and which of its segments have slots.

const uint ENDED = ~0u;
// The golden ratio's fraction, times 2^32.
const uint GOLDEN_FRACTION = 2654435769u;
// A ray leaves a face from this far off it, since floats place a hit less exactly than the kernels' doubles do. Chosen
// by hand. Less lets it hit the same face again; more skips thin gaps.
const float LIFT_METRES = 2e-4;

struct Ray {
  vec3 origin, direction;
  uint order;
  float travelledMetres;
  // The product of its bounces' reflectances, the weights of its octaves, and what the air has left.
  Octaves reflectance, octaveWeights, airFactor;
  uint randomState, rouletteRounds;
  bool wasScattered;
};

// False where the ray ends.
bool bounce(inout Ray ray, uint index, Hit hit);
bool hasSlot(uint order);

// PCG (O'Neill). From 0 up to 1.
float nextRandom(inout uint randomState) {
  randomState = randomState * 747796405u + 2891336453u;
  uint bits = ((randomState >> ((randomState >> 28u) + 4u)) ^ randomState) * 277803737u;
  return float(((bits >> 22u) ^ bits) >> 8u) / 16777216.0;
}

// Lambert's cosine law.
vec3 lambertDirection(vec3 normal, inout uint randomState) {
  float z = 2.0 * nextRandom(randomState) - 1.0, angle = 6.2831853 * nextRandom(randomState);
  return normalize(normal * 1.0001 + vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z));
}

Octaves reflectanceOf(Hit hit) { return octavesAt(hit.part + GpuPart_reflectance / 4u); }
Octaves scatteringOf(Hit hit) { return octavesAt(hit.part + GpuPart_scattering / 4u); }

float remainingEnergyOf(Ray ray) {
  return largest(matrixCompMult(matrixCompMult(ray.reflectance, ray.octaveWeights), ray.airFactor));
}

Octaves loadOctaves(uint at) { return Octaves(uintBitsToFloat(work[at]), uintBitsToFloat(work[at + 1u])); }

void storeOctaves(uint at, Octaves values, float lastLane) {
  work[at] = floatBitsToUint(values[0]);
  work[at + 1u] = packed(values[1].xyz, lastLane);
}

Ray load(uint index, uint start) {
  uint at = index * (GpuRay_stride / 4u);
  if (work[at].w == 0u) {
    uint randomState = job(GpuJob_seed) + index * GOLDEN_FRACTION;
    randomState ^= uint(nextRandom(randomState) * 16777216.0) * 2246822519u;
    return Ray(floatsAt(start).xyz, floatsAt(start + 1u).xyz, 0u, 0.0, ALL_OCTAVES, ALL_OCTAVES, ALL_OCTAVES,
               randomState, 0u, false);
  }
  uvec4 state = work[at + 2u];
  return Ray(uintBitsToFloat(work[at].xyz), uintBitsToFloat(work[at + 1u].xyz), work[at].w,
             uintBitsToFloat(work[at + 1u].w), loadOctaves(at + 3u), loadOctaves(at + 5u), loadOctaves(at + 7u),
             state.x, state.y, state.z != 0u);
}

void store(uint index, Ray ray) {
  uint at = index * (GpuRay_stride / 4u);
  work[at] = uvec4(floatBitsToUint(ray.origin), ray.order);
  work[at + 1u] = packed(ray.direction, ray.travelledMetres);
  work[at + 2u] = uvec4(ray.randomState, ray.rouletteRounds, uint(ray.wasScattered), 0u);
  storeOctaves(at + 3u, ray.reflectance, 0.0);
  storeOctaves(at + 5u, ray.octaveWeights, 0.0);
  storeOctaves(at + 7u, ray.airFactor, 0.0);
}

// False where there is no room for it.
bool writeSegment(uint index, uint firstSlot, Ray ray, Hit hit, bool hasHit) {
  uint slot = firstSlot + ray.order;
  if (!hasSlot(ray.order)) {
    uint spare = atomicAdd(tally[GpuTally_appendedSegments], 1u);
    if (spare >= job(GpuJob_spareSegments)) return false;
    slot = job(GpuJob_slotCount) + spare;
  }
  uint at = job(GpuJob_rayCount) * (GpuRay_stride / 4u) + slot * (GpuSegment_stride / 4u);
  uint flags =
      GpuSegment_isWritten | (hasHit ? GpuSegment_hasHit : 0u) | (ray.wasScattered ? GpuSegment_wasScattered : 0u);
  work[at + GpuSegment_origin / 4u] = packed(ray.origin, hit.metres);
  work[at + GpuSegment_direction / 4u] = packed(ray.direction, ray.travelledMetres);
  storeOctaves(at + GpuSegment_energy / 4u,
               matrixCompMult(ray.reflectance, ray.octaveWeights) * float(1u << ray.rouletteRounds),
               remainingEnergyOf(ray));
  work[at + GpuSegment_ray / 4u] = uvec4(index, flags, hit.instance, hit.triangle);
  return true;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index == 0u) tally[GpuTally_version] = LAYOUT_VERSION;
  if (index >= job(GpuJob_rayCount)) return;
  uint start = job(GpuJob_starts) + index * (GpuStart_stride / 4u);
  Ray ray = load(index, start);
  if (ray.order == ENDED) return;
  for (uint segment = 0u; segment < GpuProgram_segmentsPerDispatch; ++segment) {
    Hit hit = closest(ray.origin, ray.direction);
    bool hasHit = hit.normal != vec3(0.0);
    bool goesOn = writeSegment(index, wordAt(start, GpuStart_firstSlot), ray, hit, hasHit) && hasHit;
    float lift = min(LIFT_METRES, hit.metres / 2.0);
    ray.origin += ray.direction * (hit.metres - lift) + hit.normal * (lift / 2.0);
    ray.travelledMetres += hit.metres;
    if (goesOn && ++ray.order <= wordAt(start, GpuStart_lastOrder) && bounce(ray, index, hit)) continue;
    ray.order = ENDED;
    atomicAdd(tally[GpuTally_endedRays], 1u);
    break;
  }
  store(index, ray);
}
