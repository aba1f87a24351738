// The convolution of one speaker pair of one bus: its dry and wet gains, and its changes of impulse response.
//
// Convolvers are made and freed on the owner's thread, and handed to the audio thread here. A change crossfades the
// input from the old convolver to the new one, and the old tail rings out. Only two ever run: a further change first
// fades out the older tail.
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

class SpeakerPair {
 public:
  SpeakerPair() = default;
  SpeakerPair(const SpeakerPair&) = delete;
  SpeakerPair& operator=(const SpeakerPair&) = delete;
  ~SpeakerPair() { delete pending_.load(); }

  // The owner's thread. The newest response wins.
  void queueResponse(std::shared_ptr<const Response> response);
  // Frees what the audio thread is done with, and notices when Godot no longer mixes this pair.
  void update(double elapsedSeconds, double mixRateHz);

  // Audio thread. One block of interleaved stereo.
  void process(const float* input, float* output, Levels levels);
  // Audio thread. Dry sound has been passing at this gain without it, so it has to fade in.
  void fadeInFromDry(float dry);

 private:
  void updateFadeLength();
  float fadeInGain(int block, int frame) const;
  void clearTails();
  void takePending();
  void convolve(bool isSilent);
  void retireOutgoing();
  void mix(float* output, Levels levels, bool wasQuiet);

  std::atomic<Convolver*> pending_ = nullptr;
  // `queueResponse` empties it first, so it never holds more than the two that ran and the one that waited.
  moodycamel::ReaderWriterQueue<std::unique_ptr<Convolver>> retired_{4};
  std::atomic<bool> wasMixed_ = false;
  std::atomic<bool> isStale_ = false;
  std::atomic<int> wantedFadeBlocks_ = 1;
  double unmixedSeconds_ = 0;

  // All below is the audio thread's.
  std::unique_ptr<Convolver> current_;
  std::unique_ptr<Convolver> outgoing_;
  int fadeBlocks_ = 1;
  // How many blocks have passed of the input's crossfade to `current_`, and of the fade-out of `outgoing_`.
  int crossfadedBlocks_ = fadeBlocks_;
  int fadedOutBlocks_ = 0;
  bool wasSilent_ = true;
  dsp::Ramp<2> ramp_;
  dsp::Spline<2> levels_;
  Stereo dry_, wet_, fadedInput_;
};

}  // namespace earshot::convolution
