// Adds up the mass of touching layers.
#include "propagation/direct/walls.h"

namespace earshot::rays {

bool Walls::add(const Layer& layer) {
  if (count_ < kMaxLayers) layers_[count_++] = layer;
  return count_ < kMaxLayers;
}

void Walls::sort() {
  std::sort(layers_, layers_ + count_, [](const Layer& a, const Layer& b) { return a.from < b.from; });
}

Wall Walls::takeWall() {
  const size_t first = next_;
  double end = layers_[first].to;
  while (next_ < count_ && layers_[next_].from <= end + kSameWallMetres) end = std::max(end, layers_[next_++].to);
  const std::span<const Layer> wall(layers_ + first, next_ - first);

  Bands mass, sheetMass;
  for (const Layer& layer : wall) {
    if (layer.from == layer.to) sheetMass = maxPerBand(sheetMass, layer.part->massPerMetre * layer.part->sheetMetres);
  }
  for (double at = wall.front().from; at < end;) {
    double until = end;
    Bands density;
    for (const Layer& layer : wall) {
      if (layer.to <= at) continue;
      until = std::min(until, layer.from > at ? layer.from : layer.to);
      if (layer.from <= at) density = maxPerBand(density, layer.part->massPerMetre * layer.share);
    }
    mass = mass + density * (until - at);
    at = until;
  }
  return {massLawTransmission(maxPerBand(mass, sheetMass)), end};
}

}  // namespace earshot::rays
