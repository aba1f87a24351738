// Stress run: a damaged HRTF set must be refused, or play within its buffers.
#include <cstring>

#include "dsp/spatial/hrtf.h"
#include "stress/audio_thread.h"
#include "stress/sounds.h"
#include "stress/stress.h"

namespace earshot::stress {
namespace {

// How many sets are damaged, and how many of those accepted are also played. Chosen by hand: more slow the test.
constexpr int kDamagedSets = 300;
constexpr int kMaxPlayed = 4;
constexpr int kDirections = 2;

namespace Header = layout::HrtfHeader;

// The set with few directions, so that damage often strikes where it matters.
std::vector<float> shortened(std::span<const uint8_t> packed) {
  std::vector<float> numbers(packed.size() / sizeof(float));
  std::memcpy(numbers.data(), packed.data(), packed.size());
  const int stride = 3 + dsp::kEars * (1 + static_cast<int>(numbers[Header::responseFrames]));
  const auto first = numbers.begin() + Header::size;
  numbers.erase(first + kDirections * stride, first + static_cast<int>(numbers[Header::directionCount]) * stride);
  numbers[Header::directionCount] = kDirections;
  return numbers;
}

std::vector<uint8_t> damaged(Random& random, std::vector<float> numbers) {
  static constexpr float kLimits[] = {0.005f, -0.0005f, 1, 1.5f, 1000, 1024, 8000, 65536, 384000};
  const int kind = random.below(4);
  if (kind == 0) numbers[random.below(Header::size + 4)] = random.among(kLimits);
  if (kind == 1) random.corrupt(numbers, 300);
  std::vector<uint8_t> bytes(kind == 2 ? random.below(numbers.size() * sizeof(float)) : numbers.size() * sizeof(float));
  std::copy_n(reinterpret_cast<const uint8_t*>(numbers.data()), bytes.size(), bytes.begin());
  for (int flips = 0; kind == 3 && flips < 20; ++flips) random.among(bytes) ^= 1 << random.below(8);
  return bytes;
}

void playThrough(Random& random, std::span<const uint8_t> hrtf, int rateHz) {
  int aliveSounds = 0;
  const auto renderer = dsp::Renderer::create(rateHz, hrtf);
  renderer->openBus(0);
  for (int i = 0; i < 4; ++i)
    renderer->play({.sound = std::make_unique<Noise>(random, 2000, aliveSounds), .tapTable = randomTable(random, 0)});
  bridge::Inlet inlet;
  AudioThread(*renderer, inlet).allow(6);
}

}  // namespace

Counts damageHrtf(const Setup& setup) {
  Random random(setup.seed);
  const std::vector<float> whole = shortened(setup.hrtf);
  Counts counts;
  for (int set = 0; set < kDamagedSets; ++set) {
    const std::vector<uint8_t> bytes = damaged(random, whole);
    const int rateHz = random.oneIn(2) ? 8000 : 96000;
    try {
      const dsp::Hrtf hrtf(bytes, rateHz);
      for (int ear = 0; ear < dsp::kEars; ++ear) {
        const dsp::Hrtf::Filter& filter = hrtf.response(hrtf.nearest({1, 0, 0}), ear);
        require(filter.delayFrames >= 0, "a filter reads the future");
        require(filter.delayFrames + std::ssize(filter.taps) <= hrtf.tailFrames(), "a filter reads past its history");
      }
    } catch (const std::invalid_argument&) {
      ++counts["refused"];
      continue;
    }
    if (++counts["accepted"] <= kMaxPlayed) playThrough(random, bytes, 48000);
  }
  return counts;
}

}  // namespace earshot::stress
