// What the stages of a query's tracing hand to each other.
#pragma once

#include "propagation/queries/resampler.h"
#include "propagation/queries/solved_paths.h"

namespace earshot::rays {

// Energy is by octave, as for a sound that plays: after many bounces the least absorbed octave makes a band's level.
struct Particle {
  Ray ray;
  Octaves energy;
  ChainIndex chainIndex = ChainIndex::none();
  // True where a connection from its origin already carries what it would take through the next opening.
  bool isAimed = true;
};

struct Bounce {
  Vec3 point, normal;
  // The direction of its specular reflection.
  Vec3 specularDirection;
  Octaves arriving, scattered, specular;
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
inline float weightOf(const Octaves& energy) {
  static constexpr Octaves kWeights = [] {
    Octaves weights;
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      weights.values[octave] = static_cast<float>(kOctaveSharesOfBands[kOctaveCount + octave] +
                                                  kLowBandWeight * kOctaveSharesOfBands[octave]);
    }
    return weights;
  }();
  return (energy * kWeights).sum();
}

struct TraceContext {
  TraceContext(const WorldView& seen, const SolvedPaths& solved, const Octaves& nepersPerMetre)
      : view(seen), airPerMetre(nepersPerMetre), chains(solved) {}

  // The share of energy that the air leaves. It is one over the series of exp to its second order, which is far cheaper
  // than exp.
  Octaves airFactor(double metres) const {
    return perOctave(Octaves::all(1), airPerMetre * metres,
                     [](float one, float nepers) { return one / (1 + nepers * (1 + nepers / 2)); });
  }

  const WorldView& view;
  Octaves airPerMetre;
  FoundChains chains;
  Random random{1};
  Resampler resampler{random};
};

}  // namespace earshot::rays
