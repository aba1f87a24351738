// The late trace, as Tracer::follow in extension/propagation/reverb/listener_tracer.cpp.

const uint MAX_ORDER = 3u;
const float THINNING_LEVELS[2] = float[](0.2, 0.01);

bool hasSlot(uint order) { return order <= MAX_ORDER; }

vec3 withoutTraces(vec3 values) { return values * step(1e-10, values); }

bool bounce(inout Ray ray, uint index, Hit hit) {
  if (ray.travelledMetres > errandFloat(GpuErrand_maxPathMetres)) return false;
  // Each ray follows one band's odds, and is weighted for all three by the balance heuristic.
  vec3 scattering = scatteringOf(hit);
  ray.wasScattered = roll(ray.dice) < scattering[index % 3u];
  ray.odds *= ray.wasScattered ? scattering : 1.0 - scattering;
  ray.odds = withoutTraces(ray.odds * (3.0 / dot(ray.odds, vec3(1.0))));
  ray.left = withoutTraces(ray.left * reflectanceOf(hit));
  ray.leftByAir = withoutTraces(ray.leftByAir / (1.0 + errandVector(GpuErrand_airPerMetre) * hit.metres));
  float audible = audibleOf(ray);
  if (!(audible >= errandFloat(GpuErrand_energyFloor))) return false;
  if (ray.order > MAX_ORDER && ray.thinnings < 2u && audible < THINNING_LEVELS[ray.thinnings]) {
    uint luck = (errand(GpuErrand_seed) + index) * GOLDEN_SHARE;
    if (luck >> (31u - ray.thinnings++) != 0u) return false;
  }
  ray.direction = ray.wasScattered ? scattered(hit.normal, ray.dice) : reflect(ray.direction, hit.normal);
  return true;
}
