// Pairs the feeds of two envelopes by id, and hands those that have sound to the kernel in batches.
#include "dsp/feeds/reverb_feeds.h"

#include <numbers>
#include <utility>

namespace earshot::dsp {
namespace {

Curve scaled(const Curve& curve, float gain) {
  return {curve.start * gain, curve.slope * gain, curve.curvature * gain};
}

// One block of a crossfade. A feed that stays moves in amplitude. Those that come and go are uncorrelated, so they
// cross in power.
struct Fade {
  Curve staying, coming, going;

  // A spline keeps even the slope continuous. It comes to rest a block after its points do.
  Fade(int block, int blockCount) {
    const auto curveOf = [&](const auto& shape) {
      const auto pointAt = [&](int index) { return shape(std::clamp(index / (blockCount - 1.0f), 0.0f, 1.0f)); };
      return Curve::fromPoints(pointAt(block - 1), pointAt(block), pointAt(block + 1));
    };
    constexpr float kRightAngle = std::numbers::pi_v<float> / 2;
    staying = curveOf([](float progress) { return progress; });
    coming = curveOf([](float progress) { return std::sin(kRightAngle * progress); });
    going = curveOf([](float progress) { return std::cos(kRightAngle * progress); });
  }

  Curve between(float from, float to) const {
    const Curve change = scaled(staying, to - from);
    return {from + change.start, change.slope, change.curvature};
  }
};

class FeedBatch {
 public:
  FeedBatch(const OctaveBands& bands, const OctaveHistory& history, Bus& bus)
      : bands_(bands), history_(history), bus_(bus) {}

  void add(const Feed& feed, const Curve& gain) {
    const float* samples = history_.read(bands_[feed.octave].halvings, feed.delayFrames);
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

ReverbFeeds::ReverbFeeds(const OctaveBands& bands, int fadeBlocks) : bands_(bands), fadeBlocks_(fadeBlocks) {
  feeds_.reserve(kMaxFeeds);
  oldFeeds_.reserve(kMaxFeeds);
}

void ReverbFeeds::follow(const Envelope& envelope, uint32_t seed, const WindowedValues& gains) {
  std::swap(feeds_, oldFeeds_);
  feeds_.clear();
  // With another lead, a feed has another delay, and so needs another id.
  const uint32_t bits = scrambled(seed + envelope.outline.leadSteps);
  for (const FeedPlan& plan : envelope.feeds)
    feeds_.emplace_back(plan.drawn(bits)).gain *= gains[plan.window][plan.octave];
  blocks_ = std::max(blocks_, std::ranges::max(envelope.blocks));
  // The new feeds may reach a sound that the old ones did not.
  fadeBlocksLeft_ = silentBlocks_ < blocks_ ? fadeBlocks_ : 0;
}

void ReverbFeeds::apply(const OctaveHistory& history, Bus& bus) {
  silentBlocks_ = history.silentBlocks();
  const bool hasSound = isRinging(history);
  FeedBatch batch(bands_, history, bus);
  if (hasSound && fadeBlocksLeft_ > 0) {
    addCrossfade(oldFeeds_, feeds_, Fade(fadeBlocks_ - fadeBlocksLeft_, fadeBlocks_), batch);
  } else if (hasSound) {
    for (const Feed& feed : feeds_) batch.add(feed, {feed.gain});
  }
  batch.flush();
  fadeBlocksLeft_ = std::max(fadeBlocksLeft_ - 1, 0);
}

void ReverbFeeds::clear() {
  feeds_.clear();
  blocks_ = fadeBlocksLeft_ = 0;
  silentBlocks_ = INT32_MAX;
}

}  // namespace earshot::dsp
