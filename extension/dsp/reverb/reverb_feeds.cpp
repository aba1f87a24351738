// Pairs the feeds of two envelopes by id, and hands those that have sound to the kernel in batches.
#include "dsp/reverb/reverb_feeds.h"

#include <numbers>
#include <utility>

namespace earshot::dsp {
namespace {

// A kept feed is raised by at most this factor for those that were masked. Chosen by hand: more bends the envelope.
constexpr float kMaxMadeUpPower = 2;

// The Curve through a function's values at the start, the middle and the end of a block.
template <typename Function>
Curve curveThrough(const Function& valueAt) {
  const float start = valueAt(0.0f), middle = valueAt(0.5f), end = valueAt(1.0f);
  return {start, 4 * middle - 3 * start - end, 2 * (start + end) - 4 * middle};
}

float valueOf(const Curve& curve, float u) { return curve.start + u * (curve.slope + u * curve.curvature); }

Curve scaled(const Curve& curve, float gain) {
  return {curve.start * gain, curve.slope * gain, curve.curvature * gain};
}

// One block of a crossfade into one bus. A feed that stays moves in amplitude. Those that come and go are uncorrelated,
// so they cross in power.
struct Fade {
  Curve whole, staying, coming, going;

  // A spline keeps even the slope continuous. It comes to rest a block after its points do.
  Fade(const Curve& share, int block, int blockCount) {
    const auto curveOf = [&](const auto& shape) {
      const auto pointAt = [&](int index) { return shape(std::clamp(index / (blockCount - 1.0f), 0.0f, 1.0f)); };
      const Curve fade = Curve::fromPoints(pointAt(block - 1), pointAt(block), pointAt(block + 1));
      return curveThrough([&](float u) { return valueOf(share, u) * valueOf(fade, u); });
    };
    constexpr float kRightAngle = std::numbers::pi_v<float> / 2;
    whole = share;
    staying = curveOf([](float progress) { return progress; });
    coming = curveOf([](float progress) { return std::sin(kRightAngle * progress); });
    going = curveOf([](float progress) { return std::cos(kRightAngle * progress); });
  }

  Curve between(float from, float to) const {
    const Curve base = scaled(whole, from), change = scaled(staying, to - from);
    return {base.start + change.start, base.slope + change.slope, base.curvature + change.curvature};
  }
};

class FeedBatch {
 public:
  FeedBatch(const OctaveBands& bands, const OctaveHistory& history, Bus& bus)
      : bands_(bands), history_(history), bus_(bus) {}

  void add(const Feed& feed, const Curve& gain) {
    const float* samples = history_.read(feed.octave, feed.delayFrames);
    if (!samples) return;
    if (!reverb_) reverb_ = &bus_.inputs().reverb;
    float* input = reverb_->diffuser(feed.octave, feed.scale).input(feed.input);
    blocks_[count_++] = {samples, input, bands_[feed.octave].blockFrames(), gain};
    if (count_ == blocks_.size()) flush();
  }
  void flush() { reverbKernels().addFeeds({blocks_.data(), std::exchange(count_, 0)}); }

 private:
  const OctaveBands& bands_;
  const OctaveHistory& history_;
  Bus& bus_;
  // Asking for it wakes the bus.
  Reverb* reverb_ = nullptr;
  std::array<FeedBlock, 64> blocks_;
  size_t count_ = 0;
};

void addCrossfade(std::span<const Feed> from, std::span<const Feed> to, const Fade& fade, FeedBatch& batch) {
  auto old = from.begin();
  for (const Feed& feed : to) {
    for (; old != from.end() && old->id < feed.id; ++old) batch.add(*old, scaled(fade.going, old->gain));
    const bool stays = old != from.end() && old->id == feed.id;
    batch.add(feed, stays ? fade.between(old++->gain, feed.gain) : scaled(fade.coming, feed.gain));
  }
  for (; old != from.end(); ++old) batch.add(*old, scaled(fade.going, old->gain));
}

}  // namespace

// A crossfade is a block shorter than a ramp, so that it has ended when the next tick's envelope comes.
ReverbFeeds::ReverbFeeds(const OctaveBands& bands, int rampBlocks)
    : bands_(bands), fadeBlocks_(std::max(rampBlocks - 1, 2)) {
  feeds_.reserve(kMaxFeeds);
  oldFeeds_.reserve(kMaxFeeds);
}

// The choice holds until the next has been crossfaded to, so it goes by what each feed will read until then. A feed
// whose delay is shorter than that may yet meet any sound.
void ReverbFeeds::keepAudible(std::span<const Feed> all, const OctaveHistory& history, const Masking& masking) {
  OctavePowers thresholds;
  for (int octave = 0; octave < kOctaveCount; ++octave) thresholds[octave] = masking.threshold(octave);
  powers_ = {};
  OctavePowers kept{}, dropped{};
  const auto olderBlocksOf = [&](const Feed& feed) {
    return (feed.delayFrames << bands_[feed.octave].halvings) / kBlockFrames + 1;
  };
  const int heldBlocks = 2 * fadeBlocks_;
  for (const Feed& feed : all) {
    const int older = olderBlocksOf(feed);
    const float power =
        feed.gain * feed.gain * history.powerBetween(feed.octave, older, std::max(older - heldBlocks, 0));
    const bool isEarly = older < heldBlocks, isKept = isEarly || power > thresholds[feed.octave];
    powers_[feed.octave] += power;
    if (!isEarly) (isKept ? kept : dropped)[feed.octave] += power;
    if (isKept) feeds_.push_back(feed);
  }
  // Together the dropped ones would be missed, so the later feeds that are kept make up for them.
  OctavePowers gains;
  for (int octave = 0; octave < kOctaveCount; ++octave)
    gains[octave] = kept[octave] > 0 ? std::sqrt(std::min(1 + dropped[octave] / kept[octave], kMaxMadeUpPower)) : 1;
  for (Feed& feed : feeds_) feed.gain *= olderBlocksOf(feed) < heldBlocks ? 1 : gains[feed.octave];
}

void ReverbFeeds::follow(const Envelope* envelope, const OctaveHistory& history, const Masking& masking) {
  const int serial = envelope ? envelope->serial : 0;
  const bool masks = masking.isCrowded() && wasRinging_;
  if (fadeBlocksLeft_ > 0 || (serial == serial_ && !masks && !isMasked_)) return;
  serial_ = serial;
  isMasked_ = masks;
  std::swap(feeds_, oldFeeds_);
  feeds_.clear();
  const std::span<const Feed> all = envelope ? std::span(envelope->feeds) : std::span<const Feed>();
  if (masks)
    keepAudible(all, history, masking);
  else
    feeds_.insert(feeds_.end(), all.begin(), all.end());
  // It lasts as long as its longest envelope, since the listener may come back to where that was heard.
  oldBlocks_ = std::exchange(blocks_, envelope ? std::max(blocks_, std::ranges::max(envelope->blocks)) : 0);
  fadeBlocksLeft_ = wasRinging_ ? fadeBlocks_ : 0;
}

void ReverbFeeds::apply(const Envelope* envelope, const OctaveHistory& history,
                        std::span<const BusRoute::Branch> branches) {
  Masking& masking = branches[0].bus->masking();
  follow(envelope, history, masking);
  wasRinging_ = isRinging(history);
  if (wasRinging_) masking.add(isMasked_ ? powers_ : OctavePowers{});
  for (const auto& [bus, share] : branches.first(wasRinging_ ? branches.size() : 0)) {
    FeedBatch batch(bands_, history, *bus);
    if (fadeBlocksLeft_ > 0) {
      addCrossfade(oldFeeds_, feeds_, Fade(share, fadeBlocks_ - fadeBlocksLeft_, fadeBlocks_), batch);
    } else {
      for (const Feed& feed : feeds_) batch.add(feed, scaled(share, feed.gain));
    }
    batch.flush();
  }
  fadeBlocksLeft_ = std::max(fadeBlocksLeft_ - 1, 0);
  if (fadeBlocksLeft_ == 0) oldBlocks_ = 0;
}

}  // namespace earshot::dsp
