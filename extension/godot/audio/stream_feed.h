// A stream feed: a playing sound that outlives its voices. While it has none, it keeps time without being rendered.
//
// This is what other engines call a virtual voice.
#pragma once

#include <atomic>
#include <vector>

#include "dsp/primitives/block.h"
#include "dsp/primitives/mailbox.h"
#include "godot/api/variant.h"

namespace earshot::bridge {

// How a feed advances in a block in which no voice reads it.
struct FeedPace {
  float pitch = 1;
  bool isPaused = false;
  bool followsSpeed = true;
  bool followsPause = true;
  // Where its playback ends or loops. With 0 it cannot seek, so it is decoded all the time and the samples are dropped.
  double endSeconds = 0;
  // Where the loop starts. Negative for none.
  double loopSeconds = -1;
};

// What all feeds share.
struct MixPace {
  // The time scale, for slow motion.
  float speed = 1;
  double blockSeconds = 0;
  bool isTreePaused = false;
  bool isSuspended = false;
};

class StreamFeed final : public Shared {
 public:
  // `playback` is the AudioStreamPlayback that `sound` holds, or null.
  StreamFeed(std::unique_ptr<dsp::Sound> sound, GDExtensionObjectPtr playback);

  // Main thread. The Sound for a new voice. From that voice's first block on, older voices get silence.
  static std::unique_ptr<dsp::Sound> soundOf(std::shared_ptr<StreamFeed> feed);

  // Main thread.
  void setPace(const FeedPace& pace);
  // Main thread. While it waits, it reads on to its next block that is not silent, and holds that for the next voice.
  void setWaiting(bool waits);
  void close() { isClosed_ = true; }

  // Any thread. The time in the stream that it has skipped to. Negative while the playback's own position is right.
  double skippedToSeconds() const { return skippedTo_.load(std::memory_order_relaxed); }
  // Any thread. The last block in which a voice read sound.
  int64_t soundedAt() const { return soundedAt_.load(std::memory_order_relaxed); }

 private:
  friend class StreamFeeds;
  struct Reader;

  // Audio thread.
  int read(int reader, float* left, float* right, float pitch);
  void advanceUnheard(const MixPace& mix);
  void skip(double seconds);

  const std::unique_ptr<dsp::Sound> sound_;
  const GDExtensionObjectPtr playback_;

  // The main thread's.
  int readers_ = 0;

  // From the main thread to the audio thread.
  std::atomic<float> pitch_ = 1;
  std::atomic<bool> isPaused_ = false, followsSpeed_ = true, followsPause_ = true, isClosed_ = false;
  std::atomic<double> endSeconds_ = 0, loopSeconds_ = -1;
  // It waits until a reader with a higher number than this has read. Negative if it does not wait.
  std::atomic<int> waitsAfter_ = -1;
  // Made before it first waits.
  std::unique_ptr<dsp::Stereo> held_;

  // From the audio thread to the main thread.
  std::atomic<double> skippedTo_ = -1;
  std::atomic<int64_t> soundedAt_ = -1;
  std::atomic<bool> isHolding_ = false, isUnlinked_ = false;

  // The audio thread's.
  int newestReader_ = 0;
  int64_t readAt_ = -1;
  bool hasEnded_ = false;
  StreamFeed* next_ = nullptr;
};

// The feeds that have been without a voice. The audio thread advances them in each block.
class StreamFeeds {
 public:
  struct Changes {
    std::vector<int32_t> ended, woken;
  };

  // Main thread. Once for a feed.
  void add(std::shared_ptr<StreamFeed> feed, int id);
  // Main thread.
  void setPace(const MixPace& pace);
  // Main thread. The ids of those that have ended, which it forgets, and of those that hold a block for a voice.
  Changes collect();

  // Audio thread, after the voices have read.
  void advance();

 private:
  std::vector<std::pair<std::shared_ptr<StreamFeed>, int>> owned_;
  std::atomic<StreamFeed*> incoming_ = nullptr;
  dsp::Mailbox<MixPace> paces_;

  // The audio thread's.
  MixPace pace_;
  StreamFeed* first_ = nullptr;
};

}  // namespace earshot::bridge
