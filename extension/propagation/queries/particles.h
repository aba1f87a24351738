// What the stages of a query's tracing hand to each other.
#pragma once

#include "propagation/queries/resampler.h"
#include "propagation/queries/solved_paths.h"

namespace earshot::rays {

struct Particle {
  Ray ray;
  Bands energy;
  ChainIndex chainIndex = ChainIndex::none();
  // True where a connection from its origin already carries what it would take through the next opening.
  bool isAimed = true;
};

struct Bounce {
  Vec3 point, normal;
  // The direction of its specular reflection.
  Vec3 specularDirection;
  Bands arriving, scattered, specular;
  ChainIndex incomingChainIndex, chainIndex;
  float segmentMetres = 0;
  // How many bounces came before it in its space.
  int generation = 0;
  // Null on the far face of a wall, which radiates what has come through.
  const Part* part = nullptr;

  Vec3 incoming() const { return reflect(specularDirection, normal); }
};

// The sound in one space of a route.
struct SpaceParticles {
  std::vector<Particle> entering;
  std::vector<Bounce> bounces;
};

// The low band's part in a ray's weight. Chosen by hand. More spends rays on bass that the level hardly shows.
inline constexpr float kLowBandWeight = 0.1f;

// The weight by which rays are shared out. The level is the mid band's, but behind a wall there may be nothing but
// bass.
inline float weightOf(const Bands& energy) { return energy.mid + kLowBandWeight * energy.low; }

struct TraceContext {
  TraceContext(const WorldView& seen, const SolvedPaths& solved, const Bands& nepersPerMetre)
      : view(seen), airPerMetre(nepersPerMetre), chains(solved) {}

  // The share of energy that the air leaves. It is one over the series of exp to its second order, which is far cheaper
  // than exp.
  Bands airFactor(double metres) const {
    return (airPerMetre * metres).map([](float nepers) { return 1 / (1 + nepers * (1 + nepers / 2)); });
  }

  const WorldView& view;
  Bands airPerMetre;
  FoundChains chains;
  Random random{1};
  Resampler resampler{random};
};

}  // namespace earshot::rays
