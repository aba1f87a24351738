// The cache of the spans of static edges that stand in open air. It is filled as they are needed, and after an edit it
// takes over from the last cache all that lies away from the edit.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "geometry/bvh.h"

namespace earshot::rays {

class EdgeGraph;
struct World;

class ExposedEdges {
 public:
  using Spans = std::vector<std::pair<float, float>>;

  ExposedEdges() = default;
  // For `after`, whose static pieces differ from those of `before`.
  ExposedEdges(const World& before, const World& after);

  // The world is one that has this cache, and something static. The frame leads into it from coordinates that stay with
  // the level through edits, and while a vehicle's coordinates move all of it.
  Transform frameIn(const World& world) const;
  // Hold it while using any member.
  std::unique_lock<std::mutex> lock(const World& world);

  // By piece id, shifted 32 bits, and edge.
  std::unordered_map<uint64_t, Spans> byEdge;
  // Which of them see each other. Null until a search needs it.
  std::shared_ptr<EdgeGraph> graph;
  // While that is null, the last one that there was, and what has changed since. The boxes are in the frame.
  std::shared_ptr<EdgeGraph> earlierGraph;
  std::vector<Box> changesSinceGraph;

 private:
  struct Predecessor {
    std::shared_ptr<ExposedEdges> cache;
    std::vector<Box> changes;
  };

  void takeOver(const World& world, const Predecessor& predecessor);

  // From the frame into the coordinates of the first static piece.
  Transform anchor_;
  std::mutex mutex_;
  // It is taken over at the first use, which is seldom on the main thread. That thread makes the next world, and must
  // not wait for a search, so this has a mutex of its own.
  std::mutex predecessorMutex_;
  std::optional<Predecessor> predecessor_;
};

}  // namespace earshot::rays
