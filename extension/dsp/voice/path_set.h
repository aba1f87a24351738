// Tracks a voice's paths from one tap table to the next: a known key glides, a new one fades in, a lost one fades out.
#pragma once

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
};

template <int kGains>
struct LivePath {
  double key = 0;
  DelayGlide glide;
  bool isInTable = false;
  // Of its fade-out, once it has left the table.
  int blocksLeft = 0;
  // These include the volume. Gains and ceiling often move against each other, and the product of two ramps would
  // overshoot.
  Ramp<kGains> gains;
  std::array<float, kGains> tableGains{};

  void retargetGains(const PathContext& context) {
    std::array<float, kGains> wanted = tableGains;
    for (float& gain : wanted) gain *= context.volume;
    if (context.isFirstBlock) gains.reset(wanted);
    gains.setTarget(wanted, context.rampBlocks);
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
      if (live.isInTable) live.blocksLeft = context.rampBlocks + kSettlingBlocks;
      live.isInTable = false;
    }
  }

  // Returns the live path that continues as `path`. If `isContinuous` refuses it, it is crossfaded to a new one.
  template <typename Test>
  Live& follow(const Path& path, double atSeconds, const PathContext& context, Test isContinuous) {
    const DelayTarget target{path.delaySeconds, path.delayRate, atSeconds};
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
      return live;
    }
    Live& live = paths_.emplace_back();
    live.key = path.key;
    live.glide.reset(target, context.timing);
    live.isInTable = true;
    return live;
  }

  // After a table, and whenever the volume has changed.
  void retargetGains(const PathContext& context) {
    for (Live& live : paths_) {
      if (!live.isInTable) live.tableGains = {};
      live.retargetGains(context);
    }
  }

  // After each block. `onRemoved` sees each path that has faded out.
  template <typename Callback>
  void age(Callback onRemoved) {
    for (size_t i = paths_.size(); i-- > 0;) {
      if (paths_[i].isInTable || --paths_[i].blocksLeft > 0) continue;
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
