// A sound that outlives its voices. While it has none, it is kept in time without being rendered.
#pragma once

#include <atomic>
#include <vector>

#include "dsp/primitives/block.h"
#include "dsp/primitives/mailbox.h"
#include "godot/api/variant.h"

namespace earshot::bridge {

// How a feed moves on in a block that no voice reads.
struct FeedPace {
  float pitch = 1;
  bool isPaused = false;
  bool followsSpeed = true;
  bool followsPause = true;
  // Where its playback ends or loops. With 0 it cannot seek, and is decoded all the while.
  double endSeconds = 0;
  // Where the loop starts. Negative for none.
  double loopSeconds = -1;
};

// What all feeds share.
struct MixPace {
  // Of slow motion.
  float speed = 1;
  double blockSeconds = 0;
  bool isTreePaused = false;
  bool isSuspended = false;
};

class Feed final : public Shared {
 public:
  // `playback` is the AudioStreamPlayback that `sound` holds, or null.
  Feed(std::unique_ptr<dsp::Sound> sound, GDExtensionObjectPtr playback);

  // Main thread. What a new voice plays. From its first block on, older ones get silence.
  static std::unique_ptr<dsp::Sound> soundOf(std::shared_ptr<Feed> feed);

  // Main thread.
  void setPace(const FeedPace& pace);
  // Main thread. While it waits, it runs up to its next block with sound, and keeps that for the next voice.
  void setWaiting(bool waits);
  void close() { isClosed_ = true; }

  // Any thread. The time in the stream that it has skipped to. Negative while the playback itself is in time.
  double skippedToSeconds() const { return skippedTo_.load(std::memory_order_relaxed); }
  // Any thread. The last block in which a voice read sound.
  int64_t soundedAt() const { return soundedAt_.load(std::memory_order_relaxed); }

 private:
  friend class Feeds;
  struct Reader;

  // Audio thread.
  int read(int reader, float* left, float* right, float pitch);
  void runUnheard(const MixPace& mix);
  void skip(double seconds);

  const std::unique_ptr<dsp::Sound> sound_;
  const GDExtensionObjectPtr playback_;

  // The main thread's.
  int readers_ = 0;

  // From the main thread to the audio thread.
  std::atomic<float> pitch_ = 1;
  std::atomic<bool> isPaused_ = false, followsSpeed_ = true, followsPause_ = true, isClosed_ = false;
  std::atomic<double> endSeconds_ = 0, loopSeconds_ = -1;
  // It waits until a later reader than this has read. Negative where it does not wait.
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
  Feed* next_ = nullptr;
};

// The feeds that have been without a voice.
class Feeds {
 public:
  struct News {
    std::vector<int32_t> ended, woken;
  };

  // Main thread. Once for a feed.
  void add(std::shared_ptr<Feed> feed, int id);
  // Main thread.
  void setPace(const MixPace& pace);
  // Main thread. The ids of those that are over, which it forgets, and of those that hold a block.
  News collect();

  // Audio thread, after the voices have read.
  void advance();

 private:
  std::vector<std::pair<std::shared_ptr<Feed>, int>> owned_;
  std::atomic<Feed*> incoming_ = nullptr;
  dsp::Mailbox<MixPace> paces_;

  // The audio thread's.
  MixPace pace_;
  Feed* first_ = nullptr;
};

}  // namespace earshot::bridge
