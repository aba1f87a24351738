// Renders the blocks that it is allowed, and ends the program if their output is not finite.
#include "stress/audio_thread.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "stress/heap_guard.h"

#include "godot/audio/mix_clock.h"

namespace earshot::stress {

AudioThread::AudioThread(dsp::Renderer& renderer, bridge::Inlet& inlet)
    : thread_([this, &renderer, &inlet](const std::stop_token& stop) {
        const HeapGuard guard;
        while (!stop.stop_requested() || allowedBlocks_.load(std::memory_order_relaxed) > 0) {
          if (allowedBlocks_.load(std::memory_order_relaxed) == 0) {
            nap();
            continue;
          }
          allowedBlocks_.fetch_sub(1, std::memory_order_relaxed);
          mix(renderer, inlet);
        }
      }) {}

void AudioThread::allow(int blocks) {
  allowedBlocks_.fetch_add(blocks, std::memory_order_relaxed);
  while (allowedBlocks_.load(std::memory_order_relaxed) > 0) nap();
}

void AudioThread::mix(dsp::Renderer& renderer, bridge::Inlet& inlet) {
  std::array<float, 2 * kBlockFrames> stock;
  stock.fill(inlet.passesThrough() ? 0.1f : -0.1f);
  inlet.write(stock.data());
  renderer.renderBlock();
  ++bridge::currentBlock;
  float sum = 0;
  for (int bus = 0; bus < kMaxBuses; ++bus) {
    for (int pair = 0; pair < dsp::kSpeakerPairs; ++pair) {
      const float* samples = renderer.output(bus, pair);
      if (samples == renderer.output(-1)) continue;
      for (float sample : std::span(samples, stock.size())) sum += std::abs(sample);
    }
  }
  if (!std::isfinite(sum)) {
    std::fputs("the output is not finite\n", stderr);
    std::_Exit(1);
  }
  soundingBlocks_.fetch_add(sum > 0, std::memory_order_relaxed);
}

}  // namespace earshot::stress
