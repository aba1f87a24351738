// The bounding volume hierarchy: eight boxes to a node, laid out for one vector test.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "constants.h"
#include "geometry/vec.h"

namespace earshot::rays {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

struct Box {
  float low[3] = {kInfinity, kInfinity, kInfinity};
  float high[3] = {-kInfinity, -kInfinity, -kInfinity};

  void grow(const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }
  void grow(const Vec3& point, double margin) {
    Box around;
    (point - Vec3{margin, margin, margin}).write(around.low);
    (point + Vec3{margin, margin, margin}).write(around.high);
    grow(around);
  }
  // From 0 to 7.
  Vec3 corner(int index) const {
    return {(index & 1 ? high : low)[0], (index & 2 ? high : low)[1], (index & 4 ? high : low)[2]};
  }
  bool contains(const Vec3& point) const {
    // With no branch, since most points that are asked about fall outside on one side or another.
    return (point.x >= low[0]) & (point.x <= high[0]) & (point.y >= low[1]) & (point.y <= high[1]) &
           (point.z >= low[2]) & (point.z <= high[2]);
  }
};

struct alignas(32) BvhNode {
  static constexpr int kWidth = kBvhNodeWidth;
  // Low x, y, z, then high x, y, z. An unused slot is inside out.
  float bounds[6][kWidth];
  // A node's index, or the complement of a leaf's.
  int32_t children[kWidth];
};

struct Bvh {
  // No path from the root is longer, which bounds a traversal's stack. Chosen by hand. More takes more stack; less
  // leaves fewer levels to the surface area heuristic.
  static constexpr int kMaxDepth = 80;

  Bvh() = default;
  Bvh(std::span<const Box> boxes, int leafSize, int maxDepth = kMaxDepth);

  // A tree of its own, and what its items are called in a larger one.
  struct Branch {
    const Bvh* tree;
    std::span<const int32_t> items;
  };
  // One tree over several. None may be empty, or more than half of `kMaxDepth` deep.
  explicit Bvh(std::span<const Branch> branches);

  int leafCount() const { return static_cast<int>(leafStarts.size()) - 1; }
  std::span<const int32_t> leaf(int index) const {
    return {items.data() + leafStarts[index], items.data() + leafStarts[index + 1]};
  }

  // Calls `visit` with each leaf whose box is within `reach` of the point along every axis.
  template <typename Visit>
  void forLeavesNear(const Vec3& point, double reach, const Visit& visit, int index = 0) const {
    if (nodes.empty()) return;
    const BvhNode& node = nodes[index];
    for (int slot = 0; slot < BvhNode::kWidth; ++slot) {
      bool touches = true;
      for (int axis = 0; axis < 3; ++axis) {
        touches &= point[axis] + reach >= node.bounds[axis][slot] && point[axis] - reach <= node.bounds[axis + 3][slot];
      }
      if (!touches) continue;
      if (node.children[slot] < 0) {
        visit(~node.children[slot]);
      } else {
        forLeavesNear(point, reach, visit, node.children[slot]);
      }
    }
  }

  std::vector<BvhNode> nodes;
  std::vector<int32_t> items;
  std::vector<int32_t> leafStarts{0};
  Box bounds;
};

}  // namespace earshot::rays
