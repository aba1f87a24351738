// What the stages of a query's tracing hand to each other.
#pragma once

#include "propagation/queries/resampler.h"
#include "propagation/queries/solved_paths.h"

namespace earshot::rays {

struct Particle {
  Ray ray;
  Bands energy;
  Image image = Image::none();
  // What its leg takes through the next opening has been aimed there from its origin.
  bool isAimed = true;
};

struct Bounce {
  Vec3 point, normal;
  // The mirror direction.
  Vec3 onwards;
  Bands arriving, scattered, mirrored;
  Image incomingImage, image;
  float legMetres = 0;
  // Null on the far face of a wall, which radiates what has come through.
  const Part* part = nullptr;

  Vec3 incoming() const { return rays::mirrored(onwards, normal); }
};

// The sound in one space of a route.
struct Population {
  std::vector<Particle> entering;
  std::vector<Bounce> bounces;
};

// What rays are shared out by. The level is the mid band's, but behind a wall there may be nothing but bass.
inline float weightOf(const Bands& energy) { return energy.mid + 0.1f * energy.low; }

struct TraceContext {
  TraceContext(const View& seen, const SolvedPaths& solved, const Bands& nepersPerMetre)
      : view(seen), airPerMetre(nepersPerMetre), chains(solved) {}

  // One over the series of exp to its second order, which is far cheaper.
  Bands leftByAir(double metres) const {
    return (airPerMetre * metres).map([](float nepers) { return 1 / (1 + nepers * (1 + nepers / 2)); });
  }

  const View& view;
  Bands airPerMetre;
  MetChains chains;
  Random random{1};
  Resampler resampler{random};
};

}  // namespace earshot::rays
