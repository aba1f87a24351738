// Makes noise and tap tables from a seed.
#include "stress/sounds.h"

#include <algorithm>

#include "layouts.h"

namespace earshot::stress {

Noise::Noise(Dice& dice, int frames, int& alive) : loop_(dsp::kBlockFrames), framesLeft_(frames), alive_(alive) {
  ++alive_;
  for (float& sample : loop_) sample = dice.between(-1, 1);
  dice.spoil(loop_, 2000);
}

int Noise::read(float* samples, int frames, float) {
  const int count = std::min(frames, framesLeft_);
  std::copy_n(loop_.begin(), count, samples);
  framesLeft_ -= count;
  return count;
}

std::vector<double> randomTable(Dice& dice, double timeSeconds) {
  namespace Table = layout::TapTable;
  namespace Tap = layout::Tap;
  const int tapCount = dice.oneIn(12) ? Table::maxTaps : dice.below(5);
  std::vector<double> table(Table::taps + tapCount * Tap::stride);
  for (double& value : table) value = dice.between(-1, 1);
  table[Table::timeSeconds] = timeSeconds;
  table[Table::volumeCeiling] = dice.between(0.5, 2);
  table[Table::lateKey] = dice.below(2);
  table[Table::lateOnsetSeconds] = dice.between(0, 0.02);
  for (int i = 0; i < 3 * Table::slopeCount; ++i) table[Table::lateDecaySeconds + i] = dice.between(0.05, 0.3);
  const int firstKey = dice.oneIn(4) ? dice.below(1000) : 0;
  for (int i = 0; i < tapCount; ++i) {
    double* tap = &table[Table::taps + i * Tap::stride];
    tap[Tap::key] = firstKey + i;
    tap[Tap::delaySeconds] = 0.002 * i + dice.between(0, 0.005);
  }
  if (dice.oneIn(4)) dice.spoil(table, 8);
  table[Table::version] = layout::LAYOUT_VERSION;
  table[Table::tapCount] = tapCount;
  return table;
}

}  // namespace earshot::stress
