// Builds the BVH: a binary tree by the surface area heuristic, collapsed into nodes of eight.
#include "geometry/bvh.h"

#include <array>
#include <bit>

namespace earshot::rays {
namespace {

// Candidate split planes on each axis. Chosen by hand. More give a slightly better tree and a slower build.
constexpr int kMaxBins = 32;

using Floats [[gnu::vector_size(16)]] = float;
using Ints [[gnu::vector_size(16)]] = int32_t;

// A Box in two vectors.
struct VectorBox {
  Floats low = Floats{} + kInfinity, high = Floats{} - kInfinity;

  void grow(const VectorBox& other) {
    low = low < other.low ? low : other.low;
    high = high > other.high ? high : other.high;
  }
  float halfArea() const {
    const Floats size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }
};

struct Bin {
  VectorBox vectorBox;
  int count = 0;

  const Bin& add(const Bin& other) {
    vectorBox.grow(other.vectorBox);
    count += other.count;
    return *this;
  }
};

// A node of the binary tree.
struct BinaryNode {
  VectorBox vectorBox;
  int32_t first = 0, count = 0;
  // Its children are this and the next. Zero in a leaf.
  int32_t left = 0;
  // Indexed by the number of slots of a wide node that it may fill, less one: the least total area of the nodes under
  // those slots, and how many of the slots go to its left child. Where none do, it takes one slot whole.
  std::array<float, BvhNode::kWidth> costs{};
  std::array<uint8_t, BvhNode::kWidth> leftSlots{};
};

// Builds a binary tree, and then collapses it into wide nodes.
class Builder {
 public:
  Builder(Bvh& bvh, std::span<const Box> boxes, int leafSize, int maxDepth)
      : bvh_(bvh), leafSize_(leafSize), heuristicDepth_(maxDepth - static_cast<int>(std::bit_width(boxes.size()))) {
    vectorBoxes_.reserve(boxes.size());
    bvh.items.reserve(boxes.size());
    for (const Box& box : boxes) {
      bvh.items.push_back(static_cast<int32_t>(vectorBoxes_.size()));
      vectorBoxes_.push_back(
          {Floats{box.low[0], box.low[1], box.low[2]}, Floats{box.high[0], box.high[1], box.high[2]}});
      bvh.bounds.grow(box);
    }
    binaryNodes_.reserve(3 * boxes.size() / leafSize);
    addBinaryNode(0, static_cast<int32_t>(boxes.size()));
    divide(0, 0);
    addNode(binaryNodes_[0]);
  }

 private:
  void addBinaryNode(int32_t first, int32_t count) {
    VectorBox whole;
    for (const VectorBox& vectorBox : std::span(vectorBoxes_).subspan(first, count)) whole.grow(vectorBox);
    binaryNodes_.push_back({whole, first, count});
  }

  void divide(int32_t index, int depth) {
    const int32_t first = binaryNodes_[index].first, count = binaryNodes_[index].count;
    if (count <= leafSize_) return;
    int32_t leftCount = depth < heuristicDepth_ ? partition(first, count) : 0;
    if (leftCount == 0) leftCount = count / 2;
    const int32_t left = binaryNodes_[index].left = static_cast<int32_t>(binaryNodes_.size());
    addBinaryNode(first, leftCount);
    addBinaryNode(first + leftCount, count - leftCount);
    divide(left, depth + 1);
    divide(left + 1, depth + 1);
    planCollapse(binaryNodes_[index]);
  }

  // The binned surface area heuristic (Wald, 2007). Returns how many items went to the left.
  int32_t partition(int32_t first, int32_t count) {
    const std::span<VectorBox> vectorBoxes = std::span(vectorBoxes_).subspan(first, count);
    const int bins = std::min(kMaxBins, 4 + count / 4);
    VectorBox centres;
    for (const VectorBox& vectorBox : vectorBoxes)
      centres.grow({vectorBox.low + vectorBox.high, vectorBox.low + vectorBox.high});
    const Floats spread = centres.high - centres.low;
    const Floats scale = spread > 1e-9f ? static_cast<float>(bins) * 0.999f / spread : Floats{};
    const auto binsOf = [&](const VectorBox& vectorBox) {
      return __builtin_convertvector((vectorBox.low + vectorBox.high - centres.low) * scale, Ints);
    };

    for (auto& row : bins_) std::fill_n(row, bins, Bin());
    for (const VectorBox& vectorBox : vectorBoxes) {
      const Ints at = binsOf(vectorBox);
      bins_[0][at[0]].add({vectorBox, 1});
      bins_[1][at[1]].add({vectorBox, 1});
      bins_[2][at[2]].add({vectorBox, 1});
    }
    const auto costOf = [&](const Bin& bin) {
      const int leaves = (bin.count + leafSize_ - 1) / leafSize_;
      return bin.count ? bin.vectorBox.halfArea() * static_cast<float>(leaves) : kInfinity;
    };
    float bestCost = kInfinity;
    int bestAxis = 0, bestBin = 0;
    float rightCosts[kMaxBins] = {};
    for (int axis = 0; axis < 3; ++axis) {
      Bin right, left;
      for (int bin = bins - 1; bin > 0; --bin) rightCosts[bin] = costOf(right.add(bins_[axis][bin]));
      for (int bin = 1; bin < bins; ++bin) {
        const float cost = costOf(left.add(bins_[axis][bin - 1])) + rightCosts[bin];
        if (cost < bestCost) std::tie(bestCost, bestAxis, bestBin) = std::tuple(cost, axis, bin);
      }
    }
    int32_t leftCount = 0;
    for (int32_t at = 0; at < count; ++at) {
      const bool isLeft = binsOf(vectorBoxes[at])[bestAxis] < bestBin;
      std::swap(vectorBoxes[at], vectorBoxes[leftCount]);
      std::swap(bvh_.items[first + at], bvh_.items[first + leftCount]);
      leftCount += isLeft;
    }
    return leftCount;
  }

  // Finds the cheapest way to collapse binary nodes into wide ones (Ylitie, Karras and Laine, 2017).
  void planCollapse(BinaryNode& binary) const {
    const BinaryNode &left = binaryNodes_[binary.left], &right = binaryNodes_[binary.left + 1];
    for (int extraSlots = 1; extraSlots < BvhNode::kWidth; ++extraSlots) {
      float least = left.costs[0] + right.costs[extraSlots - 1];
      int slots = 1;
      for (int given = 1; given < extraSlots; ++given) {
        const float cost = left.costs[given] + right.costs[extraSlots - 1 - given];
        slots = cost < least ? given + 1 : slots;
        least = std::min(least, cost);
      }
      binary.costs[extraSlots] = least;
      binary.leftSlots[extraSlots] = static_cast<uint8_t>(slots);
    }
    binary.costs[0] = binary.costs.back() + binary.vectorBox.halfArea();
    for (int extraSlots = 1; extraSlots + 1 < BvhNode::kWidth; ++extraSlots) {
      if (binary.costs[extraSlots] <= binary.costs[0]) continue;
      binary.costs[extraSlots] = binary.costs[0];
      binary.leftSlots[extraSlots] = 0;
    }
  }

  void fill(int32_t node, int& slot, const BinaryNode& binary, int slots) {
    if (const int leftCount = binary.leftSlots[slots - 1]) {
      fill(node, slot, binaryNodes_[binary.left], leftCount);
      fill(node, slot, binaryNodes_[binary.left + 1], slots - leftCount);
    } else {
      setSlot(node, slot++, binary.vectorBox, binary.left ? addNode(binary) : ~addLeaf(binary));
    }
  }

  int32_t addNode(const BinaryNode& binary) {
    const auto node = static_cast<int32_t>(bvh_.nodes.size());
    bvh_.nodes.emplace_back();
    int slot = 0;
    fill(node, slot, binary, BvhNode::kWidth);
    for (; slot < BvhNode::kWidth; ++slot) setSlot(node, slot, {}, 0);
    return node;
  }

  int32_t addLeaf(const BinaryNode& binary) {
    bvh_.leafStarts.push_back(binary.first + binary.count);
    return bvh_.leafCount() - 1;
  }

  void setSlot(int32_t index, int slot, const VectorBox& vectorBox, int32_t child) {
    BvhNode& node = bvh_.nodes[index];
    node.children[slot] = child;
    for (int axis = 0; axis < 3; ++axis) {
      node.bounds[axis][slot] = vectorBox.low[axis];
      node.bounds[axis + 3][slot] = vectorBox.high[axis];
    }
  }

  Bvh& bvh_;
  int leafSize_;
  // From this depth on, ranges are halved, which ends the build within the depth that was asked for.
  int heuristicDepth_;
  // In the order of the tree's items.
  std::vector<VectorBox> vectorBoxes_;
  std::vector<BinaryNode> binaryNodes_;
  Bin bins_[3][kMaxBins];
};

}  // namespace

Bvh::Bvh(std::span<const Box> boxes, int leafSize, int maxDepth) {
  if (!boxes.empty()) Builder(*this, boxes, leafSize, maxDepth);
}

Bvh::Bvh(std::span<const Branch> branches) {
  std::vector<Box> boxes;
  for (const Branch& branch : branches) boxes.push_back(branch.tree->bounds);
  const Bvh top(boxes, 1, kMaxDepth / 2);
  nodes = top.nodes;
  bounds = top.bounds;
  std::vector<int32_t> roots;
  for (const auto& [tree, names] : branches) {
    const auto firstNode = static_cast<int32_t>(nodes.size()), firstItem = static_cast<int32_t>(items.size());
    const int32_t firstLeaf = leafCount();
    roots.push_back(firstNode);
    for (BvhNode node : tree->nodes) {
      // A child of zero is an unused slot.
      for (int32_t& child : node.children) child += child > 0 ? firstNode : child < 0 ? -firstLeaf : 0;
      nodes.push_back(node);
    }
    for (const int32_t item : tree->items) items.push_back(names[item]);
    for (const int32_t end : std::span(tree->leafStarts).subspan(1)) leafStarts.push_back(firstItem + end);
  }
  for (BvhNode& node : std::span(nodes).first(top.nodes.size())) {
    for (int32_t& child : node.children) child = child < 0 ? roots[top.items[~child]] : child;
  }
}

}  // namespace earshot::rays
