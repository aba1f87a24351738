// Which of the level's long edges a taut path can run between. It is filled in as searches need it, lasts until the
// static geometry changes, and serves all sources, ticks and threads.
#pragma once

#include <deque>

#include "propagation/diffraction/edges/edges.h"

namespace earshot::rays {

class EdgeGraph {
 public:
  struct Node {
    int32_t id = 0;
    // Both are in the graph's frame. The point is in the open air beside the middle of the span.
    EdgeSpan span;
    Vec3 point;
    // Guarded by the graph's mutex.
    std::shared_ptr<const std::vector<Node*>> links;
  };
  using Nodes = std::shared_ptr<const std::vector<Node*>>;

  // Null for a world with nothing static.
  static std::shared_ptr<EdgeGraph> of(const World& world);
  // From the graph's frame into the world. It holds while a vehicle's coordinates move the whole level.
  static const Transform& frameOf(const World& world);

  // Both take the rays that they cast off `raysLeft`, and return null where they need some and none are left.
  // The nodes round a point in the graph's frame, seen or not.
  Nodes nodesNear(const World& world, const Vec3& point, int& raysLeft);
  Nodes linksOf(const World& world, Node& node, int& raysLeft);

 private:
  // A point of each static piece, in its frame.
  std::vector<Vec3> places_;
  std::mutex mutex_;
  std::deque<Node> nodes_;
  std::unordered_map<uint64_t, Node*> bySpan_;
  std::unordered_map<uint64_t, Nodes> byCell_;
};

}  // namespace earshot::rays
