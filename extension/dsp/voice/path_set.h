// The life of a voice's paths from table to table: a known key glides, a new one fades in, a lost one fades out.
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
  // Under the table's ceiling.
  float volume = 0;
};

template <int kGains>
struct LivePath {
  double key = 0;
  Glide glide;
  bool isInTable = false;
  // Once out of the table.
  int blocksLeft = 0;
  // The volume is inside the ramp: gains and ceiling often move against each other, and two ramps would bulge.
  Ramp<kGains> gains;
  std::array<float, kGains> tableGains{};

  void aimGains(const PathContext& context) {
    std::array<float, kGains> wanted = tableGains;
    for (float& gain : wanted) gain *= context.volume;
    if (context.isFirstBlock) gains.reset(wanted);
    gains.aim(wanted, context.rampBlocks);
  }
};

// `Live` extends LivePath. Its capacity is fixed, so the audio thread never allocates.
template <typename Live>
class PathSet {
 public:
  // Room for one table, and for two more that are still fading out.
  explicit PathSet(int mostInTable) : mostInTable_(mostInTable) { paths_.reserve(3 * mostInTable); }

  bool hasRoomForTable() const { return paths_.size() + mostInTable_ <= paths_.capacity(); }

  // A table is taken by `beginTable`, a `follow` for each of its paths, and `aimGains`.
  void beginTable(const PathContext& context) {
    for (Live& live : paths_) {
      if (live.isInTable) live.blocksLeft = context.rampBlocks + kSettlingBlocks;
      live.isInTable = false;
    }
  }

  // Returns the live path that goes on as `path`. One that `isContinuous` refuses is crossfaded to a new one.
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
        live.glide.aim(target);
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
  void aimGains(const PathContext& context) {
    for (Live& live : paths_) {
      if (!live.isInTable) live.tableGains = {};
      live.aimGains(context);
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
  auto begin() { return paths_.begin(); }
  auto end() { return paths_.end(); }

 private:
  size_t mostInTable_;
  std::vector<Live> paths_;
};

}  // namespace earshot::dsp
