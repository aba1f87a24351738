// Stress run: a main thread changes a convolution's response, gains and buses while the audio thread mixes it.
#include <mutex>

#include "dsp/convolution/effect.h"
#include "dsp/convolution/resample.h"
#include "stress/audio_thread.h"
#include "stress/heap_guard.h"
#include "stress/random.h"
#include "stress/stress.h"

namespace earshot::stress {
namespace {

using convolution::Effect;
using convolution::EffectInstance;

// Chosen by hand: more try more interleavings, and slow the test.
constexpr int kRounds = 150;
constexpr int kPairs = 2;
constexpr int kSamples = convolution::kChannels * kBlockFrames;

// Godot's side. Its lock guards the instances only, as the audio server's does.
struct Mixer {
  std::mutex lock;
  std::vector<std::unique_ptr<EffectInstance>> instances;
  std::atomic<int> blocks = 0;
  std::atomic<int> wetBlocks = 0;
  std::atomic<int> nonFiniteBlocks = 0;

  void run(const std::stop_token& stop, uint32_t seed) {
    Random random(seed);
    std::array<float, kSamples> input{}, output{};
    const HeapGuard guard;
    for (; !stop.stop_requested(); nap()) {
      const bool isSilent = random.oneIn(4);
      for (float& sample : input) sample = isSilent ? 0 : static_cast<float>(random.between(-1, 1));
      if (random.oneIn(20)) random.corrupt(input, 100);
      const std::lock_guard locked(lock);
      for (const auto& effectInstance : instances) {
        effectInstance->process(input.data(), output.data());
        const bool isFinite = std::ranges::all_of(output, [](float sample) { return std::isfinite(sample); });
        nonFiniteBlocks.fetch_add(!isFinite, std::memory_order_relaxed);
        wetBlocks.fetch_add(input[0] == 0 && output[0] != 0, std::memory_order_relaxed);
      }
      blocks.fetch_add(1, std::memory_order_relaxed);
    }
  }

  void rebuild(const std::shared_ptr<Effect>& effect, int buses) {
    const std::lock_guard locked(lock);
    instances.resize(buses * kPairs);
    for (auto& effectInstance : instances)
      effectInstance = std::make_unique<EffectInstance>(effect, effect->nextPair(kPairs));
  }
};

std::shared_ptr<convolution::Response> anyResponse(Random& random) {
  static constexpr int kFrames[] = {0, 1, 700, 5000, 40000};
  static constexpr double kRatesHz[] = {8000, 44100, 48000, 192000};
  std::vector<float> samples(random.among(kFrames));
  for (float& sample : samples) sample = static_cast<float>(random.between(-1, 1));
  if (samples.size() < 1000) samples = convolution::resampleResponse(samples, random.among(kRatesHz), 48000);
  return std::make_shared<convolution::Response>(samples, random.oneIn(2) ? samples : convolution::Samples());
}

}  // namespace

Counts crossConvolution(const Setup& setup) {
  Random random(setup.seed);
  Counts counts;
  const auto effect = std::make_shared<Effect>();
  Mixer mixer;
  mixer.rebuild(effect, 1);
  std::jthread audio([&](const std::stop_token& stop) { mixer.run(stop, setup.seed); });
  for (int round = 0; round < kRounds; ++round) {
    const int until = mixer.blocks.load(std::memory_order_relaxed) + random.below(8);
    while (mixer.blocks.load(std::memory_order_relaxed) < until) nap();
    if (random.oneIn(3)) {
      effect->setResponse(anyResponse(random));
      ++counts["responses"];
    }
    effect->setLevels({static_cast<float>(random.between(0, 1)), static_cast<float>(random.between(0, 1))});
    if (random.oneIn(2)) effect->update(kPairs, random.oneIn(5) ? 1 : 0.01);
    if (random.oneIn(8)) {
      mixer.rebuild(effect, 1 + random.oneIn(3));
      ++counts["rebuilds"];
    }
  }
  audio = {};
  require(mixer.nonFiniteBlocks == 0, "the output is not finite");
  counts["wetBlocks"] = mixer.wetBlocks;
  return counts;
}

}  // namespace earshot::stress
