#include "rays/bvh.h"

#include <array>

namespace earshot::rays {
namespace {

constexpr int kBins = 12;
// From this depth on, ranges are halved, which ends any build within Bvh::kMaxDepth.
constexpr int kDeepestFreeSplit = 40;

struct Item {
  Box box;
  int32_t index = 0;

  float centre(int axis) const { return box.low[axis] + box.high[axis]; }
};

struct Range {
  std::span<Item> items;
  Box box;
};

Range rangeOf(std::span<Item> items) {
  Range range{items, {}};
  for (const Item& item : items) range.box.grow(item.box);
  return range;
}

struct Binning {
  float start[3] = {};
  float scale[3] = {};

  explicit Binning(std::span<const Item> items) {
    for (int axis = 0; axis < 3; ++axis) {
      float low = kInfinity, high = -kInfinity;
      for (const Item& item : items) {
        low = std::min(low, item.centre(axis));
        high = std::max(high, item.centre(axis));
      }
      start[axis] = low;
      scale[axis] = high - low > 1e-9f ? kBins * 0.999f / (high - low) : 0;
    }
  }
  int binOf(const Item& item, int axis) const {
    return static_cast<int>((item.centre(axis) - start[axis]) * scale[axis]);
  }
};

// The binned surface area heuristic (Wald, 2007). Returns how many items went to the front.
size_t partitionByArea(std::span<Item> items, int leafSize) {
  const Binning binning(items);
  Box boxes[3][kBins];
  int counts[3][kBins] = {};
  for (const Item& item : items) {
    for (int axis = 0; axis < 3; ++axis) {
      const int bin = binning.binOf(item, axis);
      boxes[axis][bin].grow(item.box);
      ++counts[axis][bin];
    }
  }
  const auto costOf = [leafSize](const Box& box, int count) {
    return count ? box.halfArea() * static_cast<float>((count + leafSize - 1) / leafSize) : kInfinity;
  };
  float bestCost = kInfinity;
  int bestAxis = 0, bestBin = 0;
  for (int axis = 0; axis < 3; ++axis) {
    float backCosts[kBins];
    Box back, front;
    for (int bin = kBins - 1, count = 0; bin > 0; --bin) {
      back.grow(boxes[axis][bin]);
      backCosts[bin] = costOf(back, count += counts[axis][bin]);
    }
    for (int bin = 1, count = 0; bin < kBins; ++bin) {
      front.grow(boxes[axis][bin - 1]);
      const float cost = costOf(front, count += counts[axis][bin - 1]) + backCosts[bin];
      if (cost < bestCost) std::tie(bestCost, bestAxis, bestBin) = std::tuple(cost, axis, bin);
    }
  }
  const auto isInFront = [&](const Item& item) { return binning.binOf(item, bestAxis) < bestBin; };
  return std::partition(items.begin(), items.end(), isInFront) - items.begin();
}

class Builder {
 public:
  Builder(Bvh& bvh, int leafSize) : bvh_(bvh), leafSize_(leafSize) {}

  int32_t addNode(const Range& whole, int depth) {
    std::array<Range, BvhNode::kWidth> ranges{whole};
    int count = 1;
    for (; count < BvhNode::kWidth; ++count) {
      Range* widest = nullptr;
      for (Range& range : std::span(ranges).first(count)) {
        if (!isLeaf(range) && (!widest || range.box.halfArea() > widest->box.halfArea())) widest = &range;
      }
      if (!widest) break;
      size_t front = depth < kDeepestFreeSplit ? partitionByArea(widest->items, leafSize_) : 0;
      if (front == 0) front = widest->items.size() / 2;
      ranges[count] = rangeOf(widest->items.subspan(front));
      *widest = rangeOf(widest->items.first(front));
    }

    const auto index = static_cast<int32_t>(bvh_.nodes.size());
    bvh_.nodes.emplace_back();
    for (int slot = 0; slot < BvhNode::kWidth; ++slot) {
      const Range& range = ranges[slot];
      const int32_t child = slot >= count ? 0 : isLeaf(range) ? ~addLeaf(range) : addNode(range, depth + 1);
      BvhNode& node = bvh_.nodes[index];
      node.children[slot] = child;
      for (int axis = 0; axis < 3; ++axis) {
        node.bounds[axis][slot] = range.box.low[axis];
        node.bounds[axis + 3][slot] = range.box.high[axis];
      }
    }
    return index;
  }

 private:
  bool isLeaf(const Range& range) const { return std::ssize(range.items) <= leafSize_; }

  int32_t addLeaf(const Range& range) {
    for (const Item& item : range.items) bvh_.items.push_back(item.index);
    bvh_.leafStarts.push_back(static_cast<int32_t>(bvh_.items.size()));
    return bvh_.leafCount() - 1;
  }

  Bvh& bvh_;
  int leafSize_;
};

}  // namespace

Bvh::Bvh(std::span<const Box> boxes, int leafSize) {
  if (boxes.empty()) return;
  std::vector<Item> all;
  all.reserve(boxes.size());
  for (const Box& box : boxes) all.push_back({box, static_cast<int32_t>(all.size())});
  const Range whole = rangeOf(all);
  bounds = whole.box;
  Builder(*this, leafSize).addNode(whole, 0);
}

}  // namespace earshot::rays
