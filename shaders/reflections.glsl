// Finds chains: every bounce is specular, so each ray names the surfaces of one reflection path.

bool hasSlot(uint order) { return true; }

uint branchCount(inout Ray ray) { return 1u; }

bool bounce(inout Ray ray, Hit hit) {
  ray.direction = reflect(ray.direction, hit.normal);
  return largest(ALL_OCTAVES - scatteringOf(hit)) > 0.0;
}
