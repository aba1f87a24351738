// Occlusion: how much of a source the listener can see, and what is transmitted of the rest.
#pragma once

#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// Moves an end of a beam sideways. It stops short of what `closest` finds in the way, so that no ray starts beyond a
// wall.
template <typename Closest>
Vec3 offsetInAir(const Vec3& centre, const Vec3& offset, const Closest& closest) {
  // It goes at most this share of the way to a surface. Chosen by hand. More starts rays right against it.
  constexpr double kReachShare = 0.8;
  const Ray ray = Ray::between(centre, centre + offset);
  const auto hit = closest(ray);
  return hit ? ray.at(hit.metres * kReachShare) : centre + offset;
}

// Writes a layout::PackedOcclusion. Without `isBeamWanted`, a clear centre stands for the whole beam.
void measureOcclusion(const World& world, const SourceListenerPair& pair, bool isBeamWanted,
                      std::span<double> occlusion);

}  // namespace earshot::rays
