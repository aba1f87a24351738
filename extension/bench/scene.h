// The renderer benchmark's scene: sources that walk in circles in a hall, round a listener who looks about.
#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <random>
#include <span>
#include <vector>

namespace earshot::bench {

inline constexpr int kSampleRate = 48000;

using Point = std::array<double, 3>;

inline constexpr Point kHall = {30, 8, 20};
inline constexpr Point kListener = {14, 1.7, 9};

struct Motion {
  Point position;
  Point velocity;
};

// From 1 to 3 m/s.
inline Motion motionOf(int source, double seconds) {
  const auto spread = [&](double irrational) { return std::fmod((source + 1) * irrational, 1.0); };
  const double radius = 2;
  const double speed = 1 + 2 * spread(std::sqrt(2.0));
  const double angle = source + seconds * speed / radius;
  return {{3 + 24 * spread(std::sqrt(3.0)) + radius * std::cos(angle), 1 + 2 * spread(std::sqrt(5.0)),
           3 + 14 * spread(std::sqrt(7.0)) + radius * std::sin(angle)},
          {-speed * std::sin(angle), 0, speed * std::cos(angle)}};
}

inline double yawRadiansAt(double seconds) { return std::sin(seconds); }

// One second, which every source loops from a place of its own.
inline std::vector<float> makeNoise() {
  std::mt19937 engine;
  std::vector<float> noise(kSampleRate);
  for (float& sample : noise) sample = 0.1f * (engine() / 2147483648.0f - 1);
  return noise;
}

inline int startFrameOf(int source) { return source * 997 % kSampleRate; }

class Engine {
 public:
  virtual ~Engine() = default;
  // At 20 Hz.
  virtual void moveSources(double seconds) = 0;
  // Before every block.
  virtual void turnListener(double seconds) = 0;
  // Returns the block's interleaved stereo frames.
  virtual const float* renderBlock() = 0;
};

std::unique_ptr<Engine> makeEarshot(int sourceCount, std::span<const uint8_t> hrtf, int tapBudget,
                                    bool areUnlike = false);
std::unique_ptr<Engine> makeOpenAl(int sourceCount);
// Of the library that the last `makeOpenAl` opened.
const char* openAlVersion();

}  // namespace earshot::bench
