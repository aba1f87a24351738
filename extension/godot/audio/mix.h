// The renderer as Godot's bus effects share it: it renders one block for each of Godot's mixes.
#pragma once

#include <atomic>
#include <bitset>
#include <chrono>

#include "bindings/dsp/renderer_functions.h"
#include "godot/audio/mix_clock.h"
#include "godot/audio/stream_feed.h"

namespace earshot::bridge {

// State lives here and not in the effects, because Godot recreates effect instances at will.
class Mix final : public dsp::RendererHandle {
 public:
  explicit Mix(std::shared_ptr<dsp::Renderer> shared) : RendererHandle(std::move(shared)) { pulled_.set(); }

  // Audio thread. Godot does not say when a mix begins, so the next block is rendered when the bus that it mixes first
  // asks. While that one is asleep or gone, it is rendered when any bus asks a second time.
  const float* pull(int bus, int pair) {
    if (pair > 0) return renderer->output(bus, pair);
    if (bus == firstBus || pulled_[bus]) {
      idleFrom_ = Clock::time_point::max();
      renderer->renderBlock();
      feeds.advance();
      ++currentBlock;
      idleFrom_ = Clock::now() + kGapBetweenBlocks;
      pulled_.reset();
    }
    pulled_.set(bus);
    return renderer->output(bus);
  }

  // Any thread. True while a block is rendered and shortly after, since a driver may mix several blocks in a row.
  bool isMixing() const { return Clock::now() < idleFrom_.load(); }

  // Counts effect instances. Godot makes new ones, on any thread, whenever it rebuilds a bus. A rebuilt bus is asleep.
  std::atomic<int> instancesMade = 0;
  // The bus that Godot mixes first, which is the last in its layout.
  std::atomic<int> firstBus = -1;
  StreamFeeds feeds;

 private:
  using Clock = std::chrono::steady_clock;

  // Chosen by hand. Shorter mistakes the gap between two blocks in a row for the end of the mix, so the main thread
  // blocks on Godot's audio lock. Longer makes it put off more of the work that needs that lock.
  static constexpr std::chrono::microseconds kGapBetweenBlocks{300};

  std::atomic<Clock::time_point> idleFrom_{};
  std::bitset<kMaxBuses> pulled_;
};

}  // namespace earshot::bridge
