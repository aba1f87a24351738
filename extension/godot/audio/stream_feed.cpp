// Reads a feed for its newest voice, and skips or decodes it while it has none.
#include "godot/audio/stream_feed.h"

#include <cmath>
#include <utility>

#include "godot/audio/mix_clock.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

struct PlaybackMethods {
  BoundMethod<double()> position{EARSHOT_METHOD(AudioStreamPlayback, get_playback_position)};
  BoundMethod<void(double)> seek{EARSHOT_METHOD(AudioStreamPlayback, seek)};
};

const PlaybackMethods& playbackMethods() {
  static const PlaybackMethods methods;
  return methods;
}

bool hasSound(const float* left, const float* right, int frames) {
  const auto isSound = [](float sample) { return sample != 0; };
  return std::any_of(left, left + frames, isSound) || std::any_of(right, right + frames, isSound);
}

}  // namespace

struct StreamFeed::Reader final : dsp::StereoSound {
  explicit Reader(std::shared_ptr<StreamFeed> shared) : feed(std::move(shared)), number(++feed->readers_) {}
  int readStereo(float* left, float* right, int, float pitch) override {
    return feed->read(number, left, right, pitch);
  }

  std::shared_ptr<StreamFeed> feed;
  int number;
};

StreamFeed::StreamFeed(std::unique_ptr<dsp::Sound> sound, GDExtensionObjectPtr playback)
    : sound_(std::move(sound)), playback_(playback) {
  // They are looked up here, so that the audio thread need not.
  playbackMethods();
}

std::unique_ptr<dsp::Sound> StreamFeed::soundOf(std::shared_ptr<StreamFeed> feed) {
  return std::make_unique<Reader>(std::move(feed));
}

void StreamFeed::setPace(const FeedPace& pace) {
  pitch_ = pace.pitch;
  isPaused_ = pace.isPaused;
  followsSpeed_ = pace.followsSpeed;
  followsPause_ = pace.followsPause;
  endSeconds_ = playback_ ? pace.endSeconds : 0;
  loopSeconds_ = pace.loopSeconds;
}

void StreamFeed::setWaiting(bool waits) {
  if (waits && !held_) held_ = std::make_unique<dsp::Stereo>();
  waitsAfter_ = waits ? readers_ : -1;
}

int StreamFeed::read(int reader, float* left, float* right, float pitch) {
  const int64_t now = currentBlock.load(std::memory_order_relaxed);
  newestReader_ = std::max(newestReader_, reader);
  if (hasEnded_) return 0;
  if (reader < newestReader_ || reader <= waitsAfter_ || readAt_ == now) {
    std::fill_n(left, kBlockFrames, 0.0f);
    std::fill_n(right, kBlockFrames, 0.0f);
    return kBlockFrames;
  }
  readAt_ = now;
  int frames = kBlockFrames;
  if (isHolding_.exchange(false)) {
    std::copy_n((*held_)[0].samples, frames, left);
    std::copy_n((*held_)[1].samples, frames, right);
  } else {
    if (const double seconds = skippedToSeconds(); seconds >= 0) playbackMethods().seek(playback_, seconds);
    skippedTo_ = -1;
    frames = sound_->readStereo(left, right, kBlockFrames, pitch);
    hasEnded_ = frames < kBlockFrames;
  }
  if (hasSound(left, right, frames)) soundedAt_ = now;
  return frames;
}

void StreamFeed::advanceUnheard(const MixPace& mix) {
  const bool waits = newestReader_ <= waitsAfter_;
  if (!waits) isHolding_ = false;
  const bool isStill = isPaused_ || mix.isSuspended || (mix.isTreePaused && followsPause_) || isHolding_;
  if (hasEnded_ || isStill || readAt_ == currentBlock.load(std::memory_order_relaxed)) return;
  const float pitch = pitch_ * (followsSpeed_ ? mix.speed : 1);
  if (endSeconds_ > 0) return skip(pitch * mix.blockSeconds);
  dsp::Stereo dropped;
  dsp::Stereo* block = waits ? held_.get() : &dropped;
  float *left = (*block)[0].samples, *right = (*block)[1].samples;
  hasEnded_ = sound_->readStereo(left, right, kBlockFrames, pitch) < kBlockFrames;
  isHolding_ = waits && !hasEnded_ && hasSound(left, right, kBlockFrames);
}

void StreamFeed::skip(double seconds) {
  const double end = endSeconds_, loop = loopSeconds_;
  double at = seconds + (skippedToSeconds() >= 0 ? skippedToSeconds() : playbackMethods().position(playback_));
  if (at >= end && loop >= 0 && loop < end) at = loop + std::fmod(at - loop, end - loop);
  hasEnded_ = at >= end;
  skippedTo_ = std::min(at, end);
}

void StreamFeeds::add(std::shared_ptr<StreamFeed> feed, int id) {
  StreamFeed* added = owned_.emplace_back(std::move(feed), id).first.get();
  added->isUnlinked_ = false;
  added->next_ = incoming_.load();
  while (!incoming_.compare_exchange_weak(added->next_, added)) {
  }
}

void StreamFeeds::setPace(const MixPace& pace) {
  paces_.draft() = pace;
  paces_.send();
}

StreamFeeds::Changes StreamFeeds::collect() {
  Changes changes;
  std::erase_if(owned_, [&changes](const auto& entry) {
    const auto& [feed, id] = entry;
    const bool isOver = feed->isUnlinked_;
    if (isOver || feed->isHolding_) (isOver ? changes.ended : changes.woken).push_back(id);
    return isOver;
  });
  return changes;
}

void StreamFeeds::advance() {
  if (const MixPace* pace = paces_.take()) pace_ = *pace;
  for (StreamFeed* feed = incoming_.exchange(nullptr); feed;) {
    StreamFeed* following = std::exchange(feed->next_, first_);
    first_ = std::exchange(feed, following);
  }
  for (StreamFeed** link = &first_; *link;) {
    StreamFeed& feed = **link;
    if (!feed.isClosed_) feed.advanceUnheard(pace_);
    if (feed.isClosed_ || feed.hasEnded_) {
      *link = feed.next_;
      // The main thread may free it from here on.
      feed.isUnlinked_ = true;
    } else {
      link = &feed.next_;
    }
  }
}

}  // namespace earshot::bridge
