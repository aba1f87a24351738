// Makes noise and tap tables from a seed.
#include "stress/sounds.h"

#include <algorithm>

#include "layouts.h"

namespace earshot::stress {

Noise::Noise(Random& random, int frames, int& alive) : loop_(kBlockFrames), framesLeft_(frames), alive_(alive) {
  ++alive_;
  for (float& sample : loop_) sample = random.between(-1, 1);
  random.corrupt(loop_, 2000);
}

int Noise::read(float* samples, int frames, float) {
  const int count = std::min(frames, framesLeft_);
  std::copy_n(loop_.begin(), count, samples);
  framesLeft_ -= count;
  return count;
}

std::vector<double> randomTable(Random& random, double timeSeconds) {
  namespace Table = layout::TapTable;
  namespace Tap = layout::Tap;
  namespace Node = layout::EnvelopeNode;
  const int tapCount = random.oneIn(12) ? Table::maxTaps : random.below(5);
  const size_t firstNode = Table::taps + tapCount * Tap::stride;
  std::vector<double> table(firstNode + random.below(12) * Node::stride);
  for (double& value : table) value = random.between(-1, 1);
  table[Table::timeSeconds] = timeSeconds;
  table[Table::volumeCeiling] = random.between(0.5, 2);
  table[Table::reverbKey] = random.below(2);
  table[Table::reverbDelaySeconds] = random.between(0, 0.02);
  for (size_t at = firstNode; at < table.size(); at += Node::stride) {
    table[at + Node::octave] = random.below(kOctaveCount);
    table[at + Node::scale] = random.below(random.oneIn(50) ? Node::scaleCount : 3);
    table[at + Node::step] = random.below(random.oneIn(20) ? 20 : 4);
  }
  const int firstKey = random.oneIn(4) ? random.below(1000) : 0;
  for (int i = 0; i < tapCount; ++i) {
    double* tap = &table[Table::taps + i * Tap::stride];
    tap[Tap::key] = firstKey + i;
    tap[Tap::delaySeconds] = 0.002 * i + random.between(0, 0.005);
  }
  if (random.oneIn(4)) random.corrupt(table, 8);
  table[Table::version] = layout::LAYOUT_VERSION;
  table[Table::tapCount] = tapCount;
  return table;
}

}  // namespace earshot::stress
