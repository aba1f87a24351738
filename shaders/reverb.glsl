// The rays of the late reverb, as ListenerTracer::follow in extension/propagation/reverb/listener_tracer.cpp.

const uint MORE_BASS_RAYS = OCTAVE_COUNT / 2u;

bool hasSlot(uint order) { return order <= MAX_ORDER; }

Octaves flushedToZero(Octaves values) {
  return Octaves(values[0] * step(NEGLIGIBLE_SHARE, values[0]), values[1] * step(NEGLIGIBLE_SHARE, values[1]));
}

bool bounce(inout Ray ray, uint index, Hit hit) {
  if (ray.travelledMetres > jobFloat(GpuJob_maxPathMetres)) return false;
  // Each ray follows one octave's scattering, and is weighted for them all by the balance heuristic.
  Octaves scattering = scatteringOf(hit);
  uint guideOctave = max(index % (OCTAVE_COUNT + MORE_BASS_RAYS), MORE_BASS_RAYS) - MORE_BASS_RAYS;
  ray.wasScattered = nextRandom(ray.randomState) < scattering[guideOctave / 4u][guideOctave % 4u];
  Octaves weights = matrixCompMult(ray.octaveWeights, ray.wasScattered ? scattering : ALL_OCTAVES - scattering);
  float allGuides = dot(weights[0] + weights[1], vec4(1.0)) + float(MORE_BASS_RAYS) * weights[0].x;
  ray.octaveWeights = flushedToZero(weights * (float(OCTAVE_COUNT + MORE_BASS_RAYS) / allGuides));
  ray.reflectance = flushedToZero(matrixCompMult(ray.reflectance, reflectanceOf(hit)));
  ray.airFactor = flushedToZero(ray.airFactor / (1.0 + octavesAt(GpuJob_airPerMetre / 4u) * hit.metres));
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
