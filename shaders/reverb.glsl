// The rays of the late reverb, as ListenerTracer::follow in extension/propagation/reverb/listener_tracer.cpp.

const uint MORE_BASS_RAYS = OCTAVE_COUNT / 2u;

bool hasSlot(uint order) { return order <= MAX_ORDER; }

Octaves flushedToZero(Octaves values) {
  return Octaves(values[0] * step(NEGLIGIBLE_SHARE, values[0]), values[1] * step(NEGLIGIBLE_SHARE, values[1]));
}

// As WeightWindow::strengthOf.
float strengthOf(Ray ray, Octaves means) {
  Octaves weights = Octaves(min(ray.octaveWeights[0], 1.0), min(ray.octaveWeights[1], 1.0));
  Octaves energy = matrixCompMult(ray.reflectance, weights) * ray.share, heard = matrixCompMult(means, ray.airFactor);
  float strength = -1.0;
  for (uint octave = 0u; octave < OCTAVE_COUNT; ++octave) {
    uint quad = octave / 4u, lane = octave % 4u;
    if (heard[quad][lane] > WINDOW_FAINTEST_MEAN) strength = max(strength, energy[quad][lane] / means[quad][lane]);
  }
  return strength < 0.0 ? 1.0 : strength;
}

// As ListenerTracer::applyWeightWindow. The means are those of the batches before.
uint branchCount(inout Ray ray) {
  if (ray.travelledMetres > jobFloat(GpuJob_maxPathMetres)) return 0u;
  uint window = job(GpuJob_window), firstAge = ray.age;
  if (window == 0u) return 1u;
  while (ray.age < WINDOW_AGES && floatsAt(window + 2u * ray.age + 1u).w < ray.travelledMetres) ++ray.age;
  if (ray.age == firstAge || ray.order <= MAX_ORDER) return 1u;
  float strength = strengthOf(ray, octavesAt(window + 2u * (ray.age - 1u)));
  if (strength < WINDOW_WEAK_STRENGTH) {
    float chance = max(WINDOW_LEAST_SURVIVAL, strength);
    ray.share /= chance;
    return uint(nextRandom(ray.randomState) < chance);
  }
  if (ray.share * float(1u << ray.rouletteRounds) <= WINDOW_LEAST_SHARE) return 1u;
  return uint(clamp(strength / WINDOW_BRANCH_STRENGTH, 1.0, float(WINDOW_MAX_BRANCHES)));
}

bool bounce(inout Ray ray, Hit hit) {
  // Each ray follows one octave's scattering, and is weighted for them all by the balance heuristic.
  Octaves scattering = scatteringOf(hit);
  uint guideOctave = max(ray.start % (OCTAVE_COUNT + MORE_BASS_RAYS), MORE_BASS_RAYS) - MORE_BASS_RAYS;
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
    uint rouletteNumber = (job(GpuJob_seed) + ray.start) * GOLDEN_FRACTION;
    // A weight window ends the weaker half instead.
    if (job(GpuJob_window) != 0u)
      ray.share /= 2.0;
    else if (rouletteNumber >> (31u - ray.rouletteRounds) != 0u)
      return false;
    ++ray.rouletteRounds;
  }
  ray.direction = ray.wasScattered ? lambertDirection(hit.normal, ray.randomState) : reflect(ray.direction, hit.normal);
  return true;
}
