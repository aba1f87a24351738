// Ranks many spheres by their distance from the focus, a part in each call. Neighbours in the list mostly lie together,
// so a whole block of far ones is passed over at once.
#pragma once

#include <deque>

#include "geometry/bvh.h"
#include "godot/scene/focus.h"

namespace earshot::bridge {

class DistanceRanking {
 public:
  struct Extent {
    float origin[3];
    float reach;
    int32_t key;
  };

  // The index is one that it has, or the next.
  void set(size_t index, const Extent& extent);
  const Extent& operator[](size_t index) const { return extents_[index]; }
  // The last takes its index.
  void erase(size_t index);

  // Measures about `effort` more distances. Once it has seen all, it returns true and `nearest` is new. It begins
  // again only once something has moved by enough to matter to the first `closeCount`.
  bool advance(const Focus& focus, size_t closeCount, size_t count, size_t effort);
  // Keys, the nearest first. They may have been erased since.
  const std::vector<int32_t>& nearest() const { return nearest_; }

 private:
  struct Block {
    rays::Box origins;
    float reach = 0;

    void grow(const Extent& extent);
    Sphere bounds() const;
  };
  struct Ranked {
    double distance;
    int32_t key;
    size_t block;
    bool operator<(const Ranked& other) const { return std::tie(distance, key) < std::tie(other.distance, other.key); }
  };

  bool isOutdated(const Focus& focus) const;
  double limit(size_t count) const;
  void rankBlock(const Focus& focus, size_t block, size_t count);

  // A deque, since a vector that doubles holds up a frame.
  std::deque<Extent> extents_;
  std::vector<Block> blocks_;
  // A heap, with the farthest in front.
  std::vector<Ranked> ranking_;
  std::vector<int32_t> nearest_;
  // A pass begins where the last found its nearest, so that the limit soon rules out most blocks.
  size_t firstBlock_ = 0, blocksDone_ = 0;
  // The focus when the last pass began, and the sum of all moves since. A sphere that comes or goes makes it infinite.
  std::vector<Line> rankedLines_;
  double moved_ = rays::kInfinity;
  double tolerance_ = 0;
};

}  // namespace earshot::bridge
