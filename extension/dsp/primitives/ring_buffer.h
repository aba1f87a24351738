// A ring buffer for the long history of one signal, as delay lines need.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <new>
#include <vector>

#include "dsp/primitives/block.h"
#include "dsp/primitives/prefetch.h"

namespace earshot::dsp {

// A delay across one block, in frames: frames + rate·n + curvature·n² at frame n. The rate stays below 1.
struct DelayCurve {
  double frames = 0;
  double rate = 0;
  double curvature = 0;
};

// The system zeroes fresh pages as they are first used. Filling a megabyte would cost a sound's start a millisecond.
template <typename T>
struct ZeroedAllocator {
  using value_type = T;
  ZeroedAllocator() = default;
  template <typename Other>
  explicit ZeroedAllocator(const ZeroedAllocator<Other>&) {}
  bool operator==(const ZeroedAllocator&) const = default;

  static T* allocate(size_t count) {
    if (void* memory = std::calloc(count, sizeof(T))) return static_cast<T*>(memory);
    throw std::bad_alloc();
  }
  static void deallocate(T* memory, size_t) { std::free(memory); }
  static void construct(T*) {}
};

// It holds whole blocks. Its first block is repeated after its last, so that no read wraps.
class RingBuffer {
 public:
  explicit RingBuffer(int pastFrames = 0, int blockFrames = kBlockFrames)
      : blockFrames_(blockFrames),
        frames_((pastFrames / blockFrames + 2) * blockFrames),
        samples_(frames_ + blockFrames) {}

  // Returns the next block to be filled. `commit` follows the filling.
  float* advance() {
    head_ = (head_ + blockFrames_) % frames_;
    return samples_.data() + head_;
  }
  void prefetchNext() const {
    prefetch(samples_.data() + head_ + (head_ + blockFrames_ < frames_ ? blockFrames_ : -head_), blockFrames_);
  }
  void commit() {
    if (head_ == 0) std::copy_n(samples_.begin(), blockFrames_, samples_.begin() + frames_);
  }
  // So many frames of another ring, or all that it has.
  void copyNewest(const RingBuffer& from, int frames) {
    for (int age = std::min(frames, from.frames_) - blockFrames_; age >= 0; age -= blockFrames_) {
      std::copy_n(from.delayed(age), blockFrames_, advance());
      commit();
    }
  }
  const float* delayed(int frames) const { return samples_.data() + head_ - frames + (frames > head_ ? frames_ : 0); }
  void reset() { std::fill(samples_.begin(), samples_.end(), 0.0f); }

  const float* data() const { return samples_.data(); }
  int frames() const { return frames_; }
  int head() const { return head_; }

 private:
  int blockFrames_;
  int frames_;
  int head_ = 0;
  std::vector<float, ZeroedAllocator<float>> samples_;
};

}  // namespace earshot::dsp
