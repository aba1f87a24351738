// Stands in for Godot's mixer: renders block after block, under the heap guard.
#pragma once

#include <atomic>
#include <thread>

#include "godot/audio/inlet.h"

namespace earshot::stress {

class AudioThread {
 public:
  AudioThread(dsp::Renderer& renderer, bridge::Inlet& inlet);

  // Lets it render that many more, and waits until it has begun the last. This orders no memory between the
  // threads, since that would hide races from ThreadSanitizer.
  void allow(int blocks);
  int soundingBlocks() const { return soundingBlocks_.load(std::memory_order_relaxed); }

 private:
  void mix(dsp::Renderer& renderer, bridge::Inlet& inlet);

  std::atomic<int> allowedBlocks_ = 0;
  std::atomic<int> soundingBlocks_ = 0;
  std::jthread thread_;
};

inline void nap() { std::this_thread::sleep_for(std::chrono::microseconds(200)); }

}  // namespace earshot::stress
