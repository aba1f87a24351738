// All that a level draws, by place. It tells which colliders have a mesh, and which of them a change may concern.
#pragma once

#include "geometry/visuals/box_grid.h"
#include "geometry/visuals/collider_samples.h"
#include "geometry/visuals/visual_mesh.h"

namespace earshot::rays {

// Visuals and colliders have keys above 0. It changes, so it stays on one thread.
class VisualIndex final : public Shared {
 public:
  struct Answer {
    bool hasMesh = false;
    // If not 0, there is no answer until this visual's triangles are read.
    int32_t unreadVisual = 0;
  };

  // A collider has a mesh if at least `share` of its area, or of one of its broad sides, is within `reachMetres` of
  // one.
  VisualIndex(double reachMetres, double share) : reachMetres_(reachMetres), share_(share) {}

  // `copies` may be null.
  void addVisual(int32_t key, std::shared_ptr<const VisualMesh> mesh, std::shared_ptr<const VisualCopies> copies,
                 const Transform& transform);
  void removeVisual(int32_t key);

  // Once it has an answer, the collider is watched until a visual comes or goes that could change it.
  Answer measure(int32_t key, const ColliderSamples& collider);
  void forgetCollider(int32_t key);
  // One of the colliders whose answer may have changed, or 0.
  int32_t takeOutdated();

 private:
  struct Visual {
    int32_t key;
    Box box;
    std::shared_ptr<const VisualMesh> mesh;
    std::shared_ptr<const VisualCopies> copies;
    Placement placement;
  };
  struct Watched {
    int32_t key;
    Box box;
    bool hasMesh;
  };

  Answer answerFor(const ColliderSamples& collider) const;
  void outdate(const Box& box, bool hadMesh);

  double reachMetres_, share_;
  std::unordered_map<int32_t, Visual> visuals_;
  std::unordered_map<int32_t, Watched> watched_;
  BoxGrid<Visual> visualGrid_;
  // Without a mesh, and with one.
  BoxGrid<Watched> watchedGrids_[2];
  std::vector<int32_t> outdated_;
};

}  // namespace earshot::rays
