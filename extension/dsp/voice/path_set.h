// Tracks a voice's paths from one tap table to the next: a known key glides, a new one fades in, a lost one fades out.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "dsp/primitives/smoothing.h"
#include "dsp/voice/delay_glide.h"
#include "dsp/voice/tap_table.h"

namespace earshot::dsp {

// What the paths of one voice share for one block.
struct PathContext {
  GlideTiming timing;
  int rampBlocks = 0;
  // Nothing has sounded yet, so nothing fades.
  bool isFirstBlock = false;
  // The voice's volume, capped by the table's ceiling.
  float volume = 0;
  // The factor by which the volume changes in this block. It is infinite for a rise from silence.
  float volumeChange = 1;
  // How long a table's gains take to come, and a lost path to go. Neither is under `rampBlocks`.
  int tableBlocks = 0, fadeOutBlocks = 0;
  // The shape of those ramps: that of a gain which grows by this many nepers in each block. At 0 they are straight.
  float growth = 0;
  // The table's own. The share is 0 except as it is first taken.
  float coastSeconds = 0, onsetShare = 0;
  // What a long wait has left in the delays of all the paths alike. Those that fade in or out share in its correction,
  // or the others would sweep past them.
  std::optional<DelayError> commonError = std::nullopt;
};

inline DelayTarget targetOf(const Path& path, double atSeconds, const PathContext& context) {
  return {path.delaySeconds, path.delayRate, atSeconds, context.coastSeconds, path.lagSeconds, path.closingRate};
}

template <int kGains>
struct LivePath {
  double key = 0;
  DelayGlide glide;
  bool isInTable = false;
  // Of the last ramp of its fade-out, once it has left the table.
  int blocksLeft = 0;
  // These include the volume. Gains and ceiling often move against each other, and the product of two ramps would
  // overshoot.
  Ramp<kGains> gains;
  std::array<float, kGains> tableGains{};
  // A long ramp is made of usual ones, so that the volume need not wait for it. This much of it lies beyond the target
  // of `gains`.
  int laterBlocks = 0;

  float growth = 0;

  void beginRamp(int blocks, float growthPerBlock) {
    laterBlocks = blocks - gains.blocksLeft();
    growth = growthPerBlock;
  }
  // Of the whole change, up to a factor.
  float changeAfter(int blocks) const { return growth == 0 ? blocks : std::expm1(growth * blocks); }

  void retargetGains(const PathContext& context) {
    const int blocks = context.rampBlocks - gains.blocksLeft();
    const bool isLast = laterBlocks <= blocks || context.isFirstBlock || std::isinf(context.volumeChange);
    const float share =
        isLast ? 1 : std::lerp(changeAfter(blocks) / changeAfter(laterBlocks), 1.0f, context.onsetShare);
    const float kept = isLast ? 0 : (1 - share) * context.volumeChange;
    laterBlocks = isLast ? 0 : laterBlocks - blocks;
    std::array<float, kGains> wanted;
    for (int i = 0; i < kGains; ++i) wanted[i] = share * context.volume * tableGains[i] + kept * gains.target()[i];
    if (context.isFirstBlock) gains.reset(wanted);
    gains.setTarget(wanted, context.rampBlocks);
  }

  // In each block, before `gains` is stepped.
  void continueRamp(const PathContext& context) {
    if (laterBlocks > 0 && gains.blocksLeft() == 0) retargetGains(context);
  }
};

// `Live` extends LivePath. The set's capacity is fixed, so the audio thread never allocates.
template <typename Live>
class PathSet {
 public:
  // Room for one table, and for two more that are still fading out.
  explicit PathSet(int maxInTable) : maxInTable_(maxInTable) { paths_.reserve(3 * maxInTable); }

  bool hasRoomForTable() const { return paths_.size() + maxInTable_ <= paths_.capacity(); }

  // A table is taken by `beginTable`, a `follow` for each of its paths, and `retargetGains`.
  void beginTable(const PathContext& context) {
    for (Live& live : paths_) {
      if (!std::exchange(live.isInTable, false)) continue;
      live.blocksLeft = context.rampBlocks + kSettlingBlocks;
      live.beginRamp(context.fadeOutBlocks, context.growth);
    }
  }

  // Returns the live path that continues as `path`. If `isContinuous` refuses it, it is crossfaded to a new one.
  template <typename Test>
  Live& follow(const Path& path, double atSeconds, const PathContext& context, Test isContinuous) {
    const DelayTarget target = targetOf(path, atSeconds, context);
    for (Live& live : paths_) {
      if (live.key != path.key || live.isInTable) continue;
      const bool isUnheard = live.glide.isUnheard(target, context.timing);
      if (!(isUnheard || live.glide.canReach(target, context.timing)) || !isContinuous(live)) continue;
      // A source's speed is not known until its second table, which is often in time for its first sample.
      if (isUnheard)
        live.glide.reset(target, context.timing);
      else
        live.glide.setTarget(target);
      live.isInTable = true;
      live.beginRamp(context.tableBlocks, context.growth);
      return live;
    }
    Live& live = paths_.emplace_back();
    live.key = path.key;
    live.glide.reset(target, context.timing, context.commonError.value_or(DelayError{}));
    live.isInTable = true;
    live.beginRamp(context.tableBlocks, context.growth);
    return live;
  }

  // After a table, and whenever the volume has changed.
  void retargetGains(const PathContext& context) {
    for (Live& live : paths_) {
      if (!live.isInTable) live.tableGains = {};
      if (!live.isInTable && context.commonError)
        live.glide.correct(*context.commonError, context.coastSeconds, context.timing);
      live.retargetGains(context);
    }
  }

  // After each block. `onRemoved` sees each path that has faded out.
  template <typename Callback>
  void age(Callback onRemoved) {
    for (size_t i = paths_.size(); i-- > 0;) {
      if (paths_[i].isInTable || paths_[i].laterBlocks > 0 || --paths_[i].blocksLeft > 0) continue;
      onRemoved(paths_[i]);
      paths_[i] = paths_.back();
      paths_.pop_back();
    }
  }

  double longestDelaySeconds() const {
    double longest = 0;
    for (const Live& live : paths_) longest = std::max(longest, live.glide.delaySeconds());
    return longest;
  }

  int size() const { return static_cast<int>(paths_.size()); }
  std::span<const Live> all() const { return paths_; }
  auto begin() { return paths_.begin(); }
  auto end() { return paths_.end(); }

 private:
  size_t maxInTable_;
  std::vector<Live> paths_;
};

}  // namespace earshot::dsp
