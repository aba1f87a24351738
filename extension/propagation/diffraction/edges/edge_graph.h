// Which of the level's long edges a taut path can run between. It is filled in as searches need it, and serves all
// sources, ticks and threads. An edit of the static geometry empties the part round it.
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
  static Transform frameOf(const World& world);

  // Both take the rays that they cast off `raysLeft`, and return null where they need some and none are left.
  // The nodes round a point in the graph's frame, seen or not.
  Nodes nodesNear(const World& world, const Vec3& point, int& raysLeft);
  Nodes linksOf(const World& world, Node& node, int& raysLeft);

 private:
  struct Cell {
    Nodes nodes;
    Vec3 centre;
    // A change further from the centre alters neither its nodes, nor the links of those that lie in it.
    double reachMetres = 0;
  };
  // A point of a static piece, in the graph's frame.
  struct Place {
    int32_t piece = 0;
    Vec3 point;
  };

  // Whether one of the pieces that both have is elsewhere. Both are in order of piece.
  static bool hasAnyMoved(std::span<const Place> before, std::span<const Place> after);
  // Copies the cells that no change reaches.
  void takeOver(EdgeGraph& earlier, std::span<const Box> changes);
  Node& nodeOf(const EdgeSpan& span, const Vec3& point);

  std::vector<Place> places_;
  std::mutex mutex_;
  std::deque<Node> nodes_;
  std::unordered_map<uint64_t, Node*> bySpan_;
  std::unordered_map<uint64_t, Cell> byCell_;
};

}  // namespace earshot::rays
