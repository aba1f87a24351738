// What the stages of a guided trace hand to each other.
#pragma once

#include "propagation/routes/resampler.h"
#include "propagation/routes/solved_paths.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// When sound gets somewhere, counted from when it came into its space.
struct Timing {
  Timing after(double moreMetres) const { return {metres + static_cast<float>(moreMetres), repeats}; }

  float metres = 0;
  // Whether its energy also stands for the later generations, which are not traced.
  bool repeats = false;
};

// Those generations are the last ones over and over: each time so much further on, and with this share of the energy.
struct Repetition {
  double metres = 0;
  Octaves kept;
};

// Energy that leaves a space, for the next one or for the end of the route.
struct Departure {
  Timing timing;
  Octaves energy;
};

// Energy is by octave, as for a sound that plays: after many bounces the least absorbed octave makes a band's level.
struct Particle {
  Ray ray;
  Octaves energy;
  // At its origin.
  Timing timing;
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
  Timing timing;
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
  Repetition repetition;
};

// A directional source's effect on energy, by the direction in which it leaves. An end that is no such source has none.
struct Directivity {
  Octaves applied(const Octaves& energy, const Vec3& departure) const {
    if (!pair) return energy;
    const Octaves gain = Octaves::from(pair->coneGainTowards(departure));
    return energy * gain * gain;
  }

  const SourceListenerPair* pair = nullptr;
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
  TraceContext(const WorldView& seen, const SolvedPaths& solved, const Octaves& nepersPerMetre, uint64_t seed)
      : view(seen), airPerMetre(nepersPerMetre), chains(solved), random(seed) {}

  // The share of energy that the air leaves. It is one over the series of exp to its second order, which is far cheaper
  // than exp.
  Octaves airFactor(double metres) const {
    return perOctave(Octaves::all(1), airPerMetre * metres,
                     [](float one, float nepers) { return one / (1 + nepers * (1 + nepers / 2)); });
  }

  const WorldView& view;
  Octaves airPerMetre;
  FoundChains chains;
  Random random;
  Resampler resampler{random};
  Directivity ofStart, ofEnd;
  // Scales the numbers of rays that are aimed through openings.
  double rayShare = 1;
  // False where the doors in openings are to stop all sound.
  bool transmits = true;
};

}  // namespace earshot::rays
