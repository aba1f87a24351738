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
  // The number of the start that it comes from, and its share of that ray.
  uint start;
  float share;
  uint age, heights;
};

// How many rays go on from a hit: none, or more than one where it is split.
uint branchCount(inout Ray ray);
// False where the ray ends.
bool bounce(inout Ray ray, Hit hit);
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

Octaves loadOctaves(uint at) { return Octaves(uintBitsToFloat(work[at]), vec4(uintBitsToFloat(work[at + 1u].xyz), 0.0)); }

void storeOctaves(uint at, Octaves values, float lastLane) {
  work[at] = floatBitsToUint(values[0]);
  work[at + 1u] = packed(values[1].xyz, lastLane);
}

uint rowOf(uint index) { return index * (GpuRay_stride / 4u); }
uint startOf(uint index) { return job(GpuJob_starts) + index * (GpuStart_stride / 4u); }

uint scrambled(uint randomState) {
  uint bits = uint(nextRandom(randomState) * 16777216.0);
  return randomState ^ bits * 2246822519u;
}

Ray load(uint index) {
  uint at = rowOf(index);
  if (work[at].w == 0u) {
    return Ray(floatsAt(startOf(index)).xyz, floatsAt(startOf(index) + 1u).xyz, 0u, 0.0, ALL_OCTAVES, ALL_OCTAVES,
               ALL_OCTAVES, scrambled(job(GpuJob_seed) + index * GOLDEN_FRACTION), 0u, false, index, 1.0, 0u, 0u);
  }
  uvec4 state = work[at + 2u];
  return Ray(uintBitsToFloat(work[at].xyz), uintBitsToFloat(work[at + 1u].xyz), work[at].w,
             uintBitsToFloat(work[at + 1u].w), loadOctaves(at + 3u), loadOctaves(at + 5u), loadOctaves(at + 7u),
             state.x, state.y & 255u, (state.y & 256u) != 0u, state.z, uintBitsToFloat(work[at + 4u].w), state.y >> 9u,
             state.w);
}

// It leaves the row's last quad alone: see `isReady`.
void store(uint index, Ray ray) {
  uint at = rowOf(index);
  work[at] = uvec4(floatBitsToUint(ray.origin), ray.order);
  work[at + 1u] = packed(ray.direction, ray.travelledMetres);
  work[at + 2u] = uvec4(ray.randomState, ray.rouletteRounds | uint(ray.wasScattered) << 8u | ray.age << 9u, ray.start,
                        ray.heights);
  storeOctaves(at + 3u, ray.reflectance, ray.share);
  storeOctaves(at + 5u, ray.octaveWeights, 0.0);
  storeOctaves(at + 7u, ray.airFactor, 0.0);
}

// A spare row may still be being written in the dispatch in which its thread finds it claimed, so it waits for the next.
bool isReady(uint index) {
  uint mark = rowOf(index + 1u) - 1u;
  if (index < job(GpuJob_rayCount) || work[mark].x != 0u) return true;
  if (index - job(GpuJob_rayCount) < atomicAdd(tally[GpuTally_splitRays], 0u)) work[mark].x = 1u;
  return false;
}

void end(inout Ray ray) {
  ray.order = ENDED;
  atomicAdd(tally[GpuTally_endedRays], 1u);
}

uint decimetresOf(float metres) { return uint(clamp(10.0 * metres, 0.0, 4095.0)); }

// As BounceHeights::arrive.
void arrive(inout Ray ray, Hit hit) {
  uint after = decimetresOf(hit.metres * float(ray.heights >> 24u) / 255.0);
  uint highest = max(ray.heights >> 12u & 4095u, min(ray.heights & 4095u, after));
  ray.heights = decimetresOf(hit.metres * abs(dot(hit.normal, ray.direction))) | highest << 12u;
}

// False where the ray ends.
bool leave(inout Ray ray, Hit hit) {
  if (!bounce(ray, hit)) return false;
  ray.heights |= uint(clamp(255.0 * dot(hit.normal, ray.direction) + 0.5, 0.0, 255.0)) << 24u;
  return true;
}

// Gives spare rows to as many of the other branches as there is room for.
void split(inout Ray ray, Hit hit, uint otherCount) {
  uint first = min(atomicAdd(tally[GpuTally_splitRays], otherCount), job(GpuJob_spareRays));
  uint last = min(first + otherCount, job(GpuJob_spareRays));
  ray.share /= float(1u + last - first);
  for (uint spare = first; spare < last; ++spare) {
    Ray branch = ray;
    branch.randomState = scrambled(ray.randomState + (1u + spare - first) * GOLDEN_FRACTION);
    if (!leave(branch, hit)) end(branch);
    store(job(GpuJob_rayCount) + spare, branch);
  }
}

// False where there is no room for it.
bool writeSegment(Ray ray, Hit hit, bool hasHit) {
  uint slot = wordAt(startOf(ray.start), GpuStart_firstSlot) + ray.order;
  if (!hasSlot(ray.order)) {
    uint spare = atomicAdd(tally[GpuTally_appendedSegments], 1u);
    if (spare >= job(GpuJob_spareSegments)) return false;
    slot = job(GpuJob_slotCount) + spare;
  }
  uint at = rowOf(job(GpuJob_rayCount) + job(GpuJob_spareRays)) + slot * (GpuSegment_stride / 4u);
  uint flags =
      GpuSegment_isWritten | (hasHit ? GpuSegment_hasHit : 0u) | (ray.wasScattered ? GpuSegment_wasScattered : 0u);
  work[at + GpuSegment_origin / 4u] = packed(ray.origin, hit.metres);
  work[at + GpuSegment_direction / 4u] = packed(ray.direction, ray.travelledMetres);
  storeOctaves(at + GpuSegment_energy / 4u,
               matrixCompMult(ray.reflectance, ray.octaveWeights) * (ray.share * float(1u << ray.rouletteRounds)),
               remainingEnergyOf(ray));
  uint numbers = ray.start << GpuSegment_orderBits | min(ray.order, (1u << GpuSegment_orderBits) - 1u);
  work[at + GpuSegment_ray / 4u] =
      uvec4(numbers << GpuSegment_flagBits | flags, ray.heights, hit.instance, hit.triangle);
  return true;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index == 0u) tally[GpuTally_version] = LAYOUT_VERSION;
  if (index >= job(GpuJob_rayCount) + job(GpuJob_spareRays) || !isReady(index)) return;
  Ray ray = load(index);
  if (ray.order == ENDED) return;
  for (uint segment = 0u; segment < GpuProgram_segmentsPerDispatch; ++segment) {
    Hit hit = closest(ray.origin, ray.direction);
    bool hasHit = hit.normal != vec3(0.0);
    bool goesOn = writeSegment(ray, hit, hasHit) && hasHit;
    float lift = min(LIFT_METRES, hit.metres / 2.0);
    ray.origin += ray.direction * (hit.metres - lift) + hit.normal * (lift / 2.0);
    ray.travelledMetres += hit.metres;
    if (ray.order > 0u) arrive(ray, hit);
    uint branches = goesOn && ++ray.order <= wordAt(startOf(ray.start), GpuStart_lastOrder) ? branchCount(ray) : 0u;
    if (branches > 1u) split(ray, hit, branches - 1u);
    if (branches > 0u && leave(ray, hit)) continue;
    end(ray);
    break;
  }
  store(index, ray);
}
