// One speaker pair of one bus: its levels, its changes of response, and the crossing of convolvers between threads.
//
// A change fades the input from the old convolver to the new one, and the old tail rings out. Only two ever run: a
// further change first fades out the older tail.
#pragma once

#include <readerwriterqueue/readerwriterqueue.h>

#include <atomic>

#include "dsp/convolution/convolver.h"
#include "dsp/primitives/smoothing.h"

namespace earshot::convolution {

struct alignas(8) Levels {
  float dry = 1;
  float wet = 0;
};

class Lane {
 public:
  Lane() = default;
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;
  ~Lane() { delete offered_.load(); }

  // The owner's thread. The newest offer wins.
  void offer(std::shared_ptr<const Response> response);
  // Frees what the audio thread is done with, and notices when Godot no longer mixes this lane.
  void tend(double elapsedSeconds, double mixRateHz);

  // Audio thread. One block of interleaved stereo.
  void process(const float* input, float* output, Levels levels);
  // Audio thread. Sound has been passing at this level without it, so it has to fade in.
  void joinSound(float dry);

 private:
  void followRate();
  float risen(int block, int frame) const;
  void forget();
  void takeOffer();
  void convolve(bool isSilent);
  void retireLeaving();
  void mix(float* output, Levels levels, bool wasQuiet);

  std::atomic<Convolver*> offered_ = nullptr;
  // Each offer empties it first, so it never holds more than the two that ran and the one that waited.
  moodycamel::ReaderWriterQueue<std::unique_ptr<Convolver>> retired_{4};
  std::atomic<bool> wasMixed_ = false;
  std::atomic<bool> isStale_ = false;
  std::atomic<int> wantedFadeBlocks_ = 1;
  double unmixedSeconds_ = 0;

  // All below is the audio thread's.
  std::unique_ptr<Convolver> current_;
  std::unique_ptr<Convolver> leaving_;
  int fadeBlocks_ = 1;
  // Blocks into the fade of the input to `current_`, and into that of the output of `leaving_`.
  int handedBlocks_ = fadeBlocks_;
  int dismissedBlocks_ = 0;
  bool wasSilent_ = true;
  dsp::Ramp<2> ramp_;
  dsp::Spline<2> levels_;
  Stereo dry_, wet_, fed_;
};

}  // namespace earshot::convolution
