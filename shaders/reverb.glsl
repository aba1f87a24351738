// The rays of the late reverb, as ListenerTracer::follow in extension/propagation/reverb/listener_tracer.cpp.

bool hasSlot(uint order) { return order <= MAX_ORDER; }

vec3 flushedToZero(vec3 values) { return values * step(NEGLIGIBLE_SHARE, values); }

bool bounce(inout Ray ray, uint index, Hit hit) {
  if (ray.travelledMetres > jobFloat(GpuJob_maxPathMetres)) return false;
  // Each ray follows one band's scattering, and is weighted for all three by the balance heuristic.
  vec3 scattering = scatteringOf(hit);
  ray.wasScattered = nextRandom(ray.randomState) < scattering[index % 3u];
  ray.bandWeights *= ray.wasScattered ? scattering : 1.0 - scattering;
  ray.bandWeights = flushedToZero(ray.bandWeights * (3.0 / dot(ray.bandWeights, vec3(1.0))));
  ray.reflectance = flushedToZero(ray.reflectance * reflectanceOf(hit));
  ray.airFactor = flushedToZero(ray.airFactor / (1.0 + jobVector(GpuJob_airPerMetre) * hit.metres));
  float remainingEnergy = remainingEnergyOf(ray);
  if (!(remainingEnergy >= jobFloat(GpuJob_energyFloor))) return false;
  if (ray.order > MAX_ORDER && ray.rouletteRounds < uint(ROULETTE_LEVELS.length()) &&
      remainingEnergy < ROULETTE_LEVELS[ray.rouletteRounds]) {
    uint rouletteNumber = (job(GpuJob_seed) + index) * GOLDEN_FRACTION;
    if (rouletteNumber >> (31u - ray.rouletteRounds++) != 0u) return false;
  }
  ray.direction = ray.wasScattered ? lambertDirection(hit.normal, ray.randomState) : reflect(ray.direction, hit.normal);
  return true;
}
