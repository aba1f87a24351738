// Random sounds and tap tables.
#pragma once

#include <vector>

#include "dsp/mixer/renderer.h"
#include "stress/random.h"

namespace earshot::stress {

// Noise, with an extreme or invalid sample now and then. `alive` is no atomic, so a sound freed off the main thread is
// a race.
class Noise final : public dsp::Sound {
 public:
  Noise(Random& random, int frames, int& alive);
  ~Noise() override { --alive_; }
  int read(float* samples, int frames, float pitch) override;

 private:
  std::vector<float> loop_;
  int framesLeft_;
  int& alive_;
};

// Its keys often recur, with delays near enough to glide. Some tables are full, and some hold invalid numbers.
std::vector<double> randomTable(Random& random, double timeSeconds);

}  // namespace earshot::stress
