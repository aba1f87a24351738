#include "geometry/bvh.h"

#include <array>

namespace earshot::rays {
namespace {

constexpr int kMostBins = 32;
// From this depth on, ranges are halved, which ends any build within Bvh::kMaxDepth.
constexpr int kDeepestFreeSplit = Bvh::kMaxDepth - 28;

using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = int32_t;

// A Box in two vectors.
struct Extent {
  Floats low = Floats{} + kInfinity, high = Floats{} - kInfinity;

  void grow(const Extent& other) {
    low = low < other.low ? low : other.low;
    high = high > other.high ? high : other.high;
  }
  float halfArea() const {
    const Floats size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }
};

struct Bin {
  Extent extent;
  int count = 0;

  const Bin& add(const Bin& other) {
    extent.grow(other.extent);
    count += other.count;
    return *this;
  }
};

// A node of the binary tree.
struct Fork {
  Extent extent;
  int32_t first = 0, count = 0;
  // Its children are this and the next. Zero in a leaf.
  int32_t front = 0;
  // By the number of slots that it may fill, less one: the least area of the nodes under them, and how many of them
  // its front takes. With none, it is a child of its own.
  std::array<float, BvhNode::kWidth> costs{};
  std::array<uint8_t, BvhNode::kWidth> frontSlots{};
};

// Builds a binary tree, and then joins its forks into nodes.
class Builder {
 public:
  Builder(Bvh& bvh, std::span<const Box> boxes, int leafSize) : bvh_(bvh), leafSize_(leafSize) {
    extents_.reserve(boxes.size());
    bvh.items.reserve(boxes.size());
    for (const Box& box : boxes) {
      bvh.items.push_back(static_cast<int32_t>(extents_.size()));
      extents_.push_back({Floats{box.low[0], box.low[1], box.low[2]}, Floats{box.high[0], box.high[1], box.high[2]}});
      bvh.bounds.grow(box);
    }
    forks_.reserve(3 * boxes.size() / leafSize);
    addFork(0, static_cast<int32_t>(boxes.size()));
    divide(0, 0);
    addNode(forks_[0]);
  }

 private:
  void addFork(int32_t first, int32_t count) {
    Extent whole;
    for (const Extent& extent : std::span(extents_).subspan(first, count)) whole.grow(extent);
    forks_.push_back({whole, first, count});
  }

  void divide(int32_t index, int depth) {
    const int32_t first = forks_[index].first, count = forks_[index].count;
    if (count <= leafSize_) return;
    int32_t inFront = depth < kDeepestFreeSplit ? partition(first, count) : 0;
    if (inFront == 0) inFront = count / 2;
    const int32_t front = forks_[index].front = static_cast<int32_t>(forks_.size());
    addFork(first, inFront);
    addFork(first + inFront, count - inFront);
    divide(front, depth + 1);
    divide(front + 1, depth + 1);
    price(forks_[index]);
  }

  // The binned surface area heuristic (Wald, 2007). Returns how many items went to the front.
  int32_t partition(int32_t first, int32_t count) {
    const std::span<Extent> extents = std::span(extents_).subspan(first, count);
    const int bins = std::min(kMostBins, 4 + count / 4);
    Extent centres;
    for (const Extent& extent : extents) centres.grow({extent.low + extent.high, extent.low + extent.high});
    const Floats spread = centres.high - centres.low;
    const Floats scale = spread > 1e-9f ? static_cast<float>(bins) * 0.999f / spread : Floats{};
    const auto binsOf = [&](const Extent& extent) {
      return __builtin_convertvector((extent.low + extent.high - centres.low) * scale, Ints);
    };

    for (auto& row : bins_) std::fill_n(row, bins, Bin());
    for (const Extent& extent : extents) {
      const Ints at = binsOf(extent);
      bins_[0][at[0]].add({extent, 1});
      bins_[1][at[1]].add({extent, 1});
      bins_[2][at[2]].add({extent, 1});
    }
    const auto costOf = [&](const Bin& bin) {
      const int leaves = (bin.count + leafSize_ - 1) / leafSize_;
      return bin.count ? bin.extent.halfArea() * static_cast<float>(leaves) : kInfinity;
    };
    float bestCost = kInfinity;
    int bestAxis = 0, bestBin = 0;
    float backCosts[kMostBins] = {};
    for (int axis = 0; axis < 3; ++axis) {
      Bin back, front;
      for (int bin = bins - 1; bin > 0; --bin) backCosts[bin] = costOf(back.add(bins_[axis][bin]));
      for (int bin = 1; bin < bins; ++bin) {
        const float cost = costOf(front.add(bins_[axis][bin - 1])) + backCosts[bin];
        if (cost < bestCost) std::tie(bestCost, bestAxis, bestBin) = std::tuple(cost, axis, bin);
      }
    }
    int32_t inFront = 0;
    for (int32_t at = 0; at < count; ++at) {
      const bool isInFront = binsOf(extents[at])[bestAxis] < bestBin;
      std::swap(extents[at], extents[inFront]);
      std::swap(bvh_.items[first + at], bvh_.items[first + inFront]);
      inFront += isInFront;
    }
    return inFront;
  }

  // The cheapest way to join forks into wide nodes (Ylitie, Karras and Laine, 2017).
  void price(Fork& fork) const {
    const Fork &front = forks_[fork.front], &back = forks_[fork.front + 1];
    for (int more = 1; more < BvhNode::kWidth; ++more) {
      float least = front.costs[0] + back.costs[more - 1];
      int slots = 1;
      for (int given = 1; given < more; ++given) {
        const float cost = front.costs[given] + back.costs[more - 1 - given];
        slots = cost < least ? given + 1 : slots;
        least = std::min(least, cost);
      }
      fork.costs[more] = least;
      fork.frontSlots[more] = static_cast<uint8_t>(slots);
    }
    fork.costs[0] = fork.costs.back() + fork.extent.halfArea();
    for (int more = 1; more + 1 < BvhNode::kWidth; ++more) {
      if (fork.costs[more] <= fork.costs[0]) continue;
      fork.costs[more] = fork.costs[0];
      fork.frontSlots[more] = 0;
    }
  }

  void fill(int32_t node, int& slot, const Fork& fork, int slots) {
    if (const int inFront = fork.frontSlots[slots - 1]) {
      fill(node, slot, forks_[fork.front], inFront);
      fill(node, slot, forks_[fork.front + 1], slots - inFront);
    } else {
      setSlot(node, slot++, fork.extent, fork.front ? addNode(fork) : ~addLeaf(fork));
    }
  }

  int32_t addNode(const Fork& fork) {
    const auto node = static_cast<int32_t>(bvh_.nodes.size());
    bvh_.nodes.emplace_back();
    int slot = 0;
    fill(node, slot, fork, BvhNode::kWidth);
    for (; slot < BvhNode::kWidth; ++slot) setSlot(node, slot, {}, 0);
    return node;
  }

  int32_t addLeaf(const Fork& fork) {
    bvh_.leafStarts.push_back(fork.first + fork.count);
    return bvh_.leafCount() - 1;
  }

  void setSlot(int32_t index, int slot, const Extent& extent, int32_t child) {
    BvhNode& node = bvh_.nodes[index];
    node.children[slot] = child;
    for (int axis = 0; axis < 3; ++axis) {
      node.bounds[axis][slot] = extent.low[axis];
      node.bounds[axis + 3][slot] = extent.high[axis];
    }
  }

  Bvh& bvh_;
  int leafSize_;
  // In the order of the tree's items.
  std::vector<Extent> extents_;
  std::vector<Fork> forks_;
  Bin bins_[3][kMostBins];
};

}  // namespace

Bvh::Bvh(std::span<const Box> boxes, int leafSize) {
  if (!boxes.empty()) Builder(*this, boxes, leafSize);
}

}  // namespace earshot::rays
