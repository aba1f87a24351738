// The AudioEffect through which Godot's mixer pulls one bus of the renderer, or feeds one of its voices.
#pragma once

#include <atomic>
#include <bitset>
#include <chrono>

#include "bindings/dsp/renderer_functions.h"
#include "godot/api/variant.h"
#include "godot/audio/inlet.h"
#include "godot/audio/mix_clock.h"
#include "godot/audio/stream_feed.h"

namespace earshot::bridge {

// The renderer as its effects share it. State lives here, because Godot recreates effect instances at will.
class Mix final : public dsp::RendererHandle {
 public:
  explicit Mix(std::shared_ptr<dsp::Renderer> shared) : RendererHandle(std::move(shared)) { pulled_.set(); }

  // Audio thread. Godot does not say when a mix begins, so the next block starts with the bus that it mixes
  // first. While that one is asleep or gone, it starts with a bus that asks twice.
  const float* pull(int bus, int pair) {
    if (pair > 0) return renderer->output(bus, pair);
    if (bus == firstBus || pulled_[bus]) {
      restsFrom_ = Clock::time_point::max();
      renderer->renderBlock();
      feeds.advance();
      ++currentBlock;
      restsFrom_ = Clock::now() + std::chrono::microseconds(300);
      pulled_.reset();
    }
    pulled_.set(bus);
    return renderer->output(bus);
  }

  // Any thread. A driver may mix several blocks in a row.
  bool isMixing() const { return Clock::now() < restsFrom_.load(); }

  // Godot makes new ones, on any thread, whenever it rebuilds a bus. A rebuilt bus is asleep.
  std::atomic<int> instancesMade = 0;
  // The bus that Godot mixes first, which is the last in its layout.
  std::atomic<int> firstBus = -1;
  Feeds feeds;

 private:
  using Clock = std::chrono::steady_clock;

  std::atomic<Clock::time_point> restsFrom_{};
  std::bitset<dsp::kMaxBuses> pulled_;
};

// Of each bus.
int speakerPairs();

void registerAudioEffect();
void unregisterAudioEffect();

Variant makeAudioEffect(std::shared_ptr<Mix> mix, int bus);
Variant makeInletEffect(std::shared_ptr<Inlet> inlet);

}  // namespace earshot::bridge
