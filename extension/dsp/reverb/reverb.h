// A bus's late field: a bank of networks with fixed decays, which voices feed band by band.
#pragma once

#include "dsp/reverb/fdn.h"
#include "dsp/voice/tap_table.h"

namespace earshot::dsp {

class Reverb {
 public:
  Reverb(const NetworkDesign& design, int sampleRate);

  // Before `apply`, any number of times.
  void feed(const float* samples, const Spline<kLateWeights>& weights, const Vector& pull);
  // Adds to the field.
  void apply(Field& field);
  void reset();
  bool isRinging() const;

 private:
  // Per network: the energy fed in this block, and the sum of its pulls by energy.
  struct Intake {
    float energy = 0;
    Vector weightedPull{};
  };

  void applyGroup(int group, Field& field);

  std::array<AllpassPair, 2> crossovers_;
  std::array<std::array<AllpassState, 2>, kNetworks / kNetworkGroup> crossoverStates_;
  std::array<BandBlocks, kNetworks> feeds_;
  std::array<Intake, kNetworks> intakes_;
  std::array<bool, kNetworks> isFed_{};
  // The last known, since the crossovers ring on after the feed.
  std::array<Vector, kNetworks> pulls_{};
  std::vector<Network> networks_;
  std::array<Block, kNetworkGroup> merged_;
  Network::Scratch scratch_;
};

}  // namespace earshot::dsp
