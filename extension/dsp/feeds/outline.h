// A coarse summary of an envelope, by which voices with like reverb find each other.
#pragma once

#include <bit>

#include "dsp/reverb/octave_bands.h"
#include "dsp/spatial/spherical_harmonics.h"

namespace earshot::dsp {

// Delays are counted in slots of so many blocks. The first window is one slot, each later one doubles the delay, and
// the last has no end.
inline constexpr int kSlotBlocks = 4, kWindows = 8;
inline int windowOf(int delayBlocks) {
  return std::min<int>(std::bit_width(static_cast<unsigned>(delayBlocks / kSlotBlocks)), kWindows - 1);
}
inline int firstSlotOf(int window) { return (1 << window) / 2; }

using OctaveValues = std::array<float, kOctaveCount>;
// By window, then by octave.
using WindowedValues = std::array<OctaveValues, kWindows>;

struct Outline {
  Outline() = default;
  // `flow` is the sum of the nodes' directions, each times its energy.
  Outline(const WindowedValues& windowedEnergies, const Vector& flow, int lead);

  // How unlike two envelopes would sound once they were equally loud. Infinite if either is empty.
  float distanceDb(const Outline& other) const;

  WindowedValues energies{};
  std::array<float, kWindows> windowEnergies{};
  float energy = 0;
  int leadSteps = 0;

 private:
  // By window and band, against the whole.
  std::array<float, kWindows * kBands> levelsDb_{};
  Vector direction_{};
};

}  // namespace earshot::dsp
