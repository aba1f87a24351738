// Sums an envelope by window and band, and compares two such sums.
#include "dsp/feeds/outline.h"

namespace earshot::dsp {
namespace {

// A window counts down to here. It is the depth to which captures are held against the reference.
constexpr float kFloorDb = -35;
// A plane wave is this far from diffuse sound. Chosen by hand: more parts the sounds of one room by their first
// reflections, and less joins those behind different doors.
constexpr float kDirectionDb = 6;
// One step of lead is this far. It keeps a voice from feeds that would play its reverb before its direct sound.
constexpr float kLeadStepDb = 6;
// An envelope with less energy (−200 dB) counts as empty, which keeps ratios of energies finite.
constexpr float kLeastEnergy = 1e-20f;

}  // namespace

Outline::Outline(const WindowedValues& windowedEnergies, const Vector& flow, int lead)
    : energies(windowedEnergies), leadSteps(lead) {
  for (int window = 0; window < kWindows; ++window) {
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      windowEnergies[window] += energies[window][octave];
      levelsDb_[window * kBands + bandOf(octave)] += energies[window][octave];
    }
    energy += windowEnergies[window];
  }
  if (energy < kLeastEnergy) {
    *this = {};
    leadSteps = lead;
    return;
  }
  for (float& level : levelsDb_) level = level > 0 ? std::max(10 * std::log10(level / energy), kFloorDb) : kFloorDb;
  for (int axis = 0; axis < 3; ++axis) direction_[axis] = flow[axis] / energy;
}

float Outline::distanceDb(const Outline& other) const {
  if (energy == 0 || other.energy == 0) return INFINITY;
  float squares = 0, count = 0, turn = 0;
  for (size_t i = 0; i < levelsDb_.size(); ++i) {
    const float difference = levelsDb_[i] - other.levelsDb_[i];
    squares += difference * difference;
    count += std::max(levelsDb_[i], other.levelsDb_[i]) > kFloorDb;
  }
  for (int axis = 0; axis < 3; ++axis)
    turn += std::pow(kDirectionDb * (direction_[axis] - other.direction_[axis]), 2.0f);
  return std::sqrt(squares / count + turn + std::pow(kLeadStepDb * (leadSteps - other.leadSteps), 2.0f));
}

}  // namespace earshot::dsp
