// The sky fan, as SkyTracer::advance in extension/propagation/ambience/sky_fan.cpp, which adds up the legs.

bool hasSlot(uint order) { return true; }

bool bounce(inout Ray ray, uint index, Hit hit) {
  bool scatters = roll(ray.dice) < scatteringOf(hit).y;
  ray.direction = scatters ? scattered(hit.normal, ray.dice) : reflect(ray.direction, hit.normal);
  return true;
}
