// Finds chains: every bounce is specular, so each ray names the surfaces of one reflection path.

bool hasSlot(uint order) { return true; }

bool bounce(inout Ray ray, uint index, Hit hit) {
  ray.direction = reflect(ray.direction, hit.normal);
  return largest(ALL_OCTAVES - scatteringOf(hit)) > 0.0;
}
