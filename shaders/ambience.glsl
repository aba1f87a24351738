// The sky fan, as SkyTracer::advance in extension/propagation/ambience/sky_fan.cpp, which adds up the segments.

bool hasSlot(uint order) { return true; }

uint branchCount(inout Ray ray) { return 1u; }

bool bounce(inout Ray ray, Hit hit) {
  bool scatters = nextRandom(ray.randomState) < uintBitsToFloat(wordAt(hit.part, GpuPart_midScattering));
  ray.direction = scatters ? lambertDirection(hit.normal, ray.randomState) : reflect(ray.direction, hit.normal);
  return true;
}
