// The nodes that have entered or left the tree, and that the level has yet to deal with. Those near the focus come
// first, and the rest place by place, so that what is built together lies together. Main thread only.
#pragma once

#include <deque>
#include <map>

#include "godot/scene/body_reader.h"
#include "godot/scene/focus.h"

namespace earshot::bridge {

class NodeQueue final : public Shared {
 public:
  struct Limits {
    // A node is near a line within the line's own length, but no less and no more than these.
    double leastReach = 0, mostReach = 0;
    // The side of a place.
    double cell = 1;
    // Up to this many nodes are taken in the order that they came.
    size_t unsortedCount = 0;
  };
  struct Taken {
    GDExtensionObjectPtr node;
    // How far it extends from its origin.
    double reach;
    // It, or a node below it, has been taken before.
    bool isKnown;
  };

  explicit NodeQueue(std::shared_ptr<BodyReader> bodies) : bodies_(std::move(bodies)) {}

  void nodeAdded(GDExtensionObjectPtr node);
  void nodeRemoved(GDExtensionObjectPtr node);
  // For the nodes that were in the tree before.
  void explore(GDExtensionObjectPtr root) { walk_.begin(root); }

  // Finds where up to `count` new nodes are. Returns true once it knows of all.
  bool survey(const Focus& focus, int count);
  // Brings forward those that are near. Returns whether any of them is unfinished, or may be.
  bool markNear(const Line& line);
  // It stays unfinished, until `finish`. Empty where none is left, or none that comes first.
  std::optional<Taken> take(bool firstOnly);
  void finish(GDObjectInstanceID id);
  // Zero where none is left. Both give only nodes that have been taken, and their ancestors.
  GDObjectInstanceID takeRemoved();
  // Those that have gained or lost a shape, a mesh or a body as a child.
  GDObjectInstanceID takeEditedParent();

  // Whether they have come, gone or been edited.
  size_t untakenCount() const { return untaken_ + !walk_.isOver() + removed_.size() + editedParents_.size(); }
  size_t unfinishedCount() const { return arrivals_.size() - unused_.size() + !walk_.isOver(); }
  // Those that have not been surveyed count.
  size_t nearCount() const { return near_ + unsurveyedCount_ + !walk_.isOver(); }
  size_t removedCount() const { return removed_.size(); }
  // Counts the nodes that have left and come back.
  size_t returnCount() const { return returns_; }

  Limits limits;

 private:
  enum class State : uint8_t { unused, unsurveyed, waiting, taken };
  struct Arrival {
    GDObjectInstanceID id = 0;
    // Its radius is negative for a node that is no geometry.
    Sphere bounds;
    float reach = 0;
    State state = State::unused;
    bool isNear = false;
  };
  // What is known of the object that has a slot of Godot's at present.
  struct Slot {
    GDObjectInstanceID id = 0;
    int32_t arrival = -1;
    bool isKnown = false;
  };

  Slot& slotOf(GDObjectInstanceID id);
  void noteChildOf(GDExtensionObjectPtr node, int nodeClass);
  void locate(Arrival& arrival, GDExtensionObjectPtr node);
  bool isNear(const Line& line, const Sphere& bounds) const;
  void release(Slot& slot);

  std::shared_ptr<BodyReader> bodies_;
  ClassSorter classes_{{"CollisionShape3D", "CollisionPolygon3D", "PhysicsBody3D", "MeshInstance3D", "CSGShape3D",
                        "MultiMeshInstance3D", "GridMap", "GeometryInstance3D", "Joint3D"}};
  TreeWalk walk_;
  std::deque<Slot> slots_;
  std::deque<Arrival> arrivals_;
  std::vector<int32_t> unused_;
  // Of arrivals. They may list one that has moved on, so its state decides.
  std::deque<int32_t> unsurveyed_, first_;
  std::map<uint64_t, std::vector<int32_t>> byPlace_;
  std::deque<GDObjectInstanceID> removed_;
  std::vector<GDObjectInstanceID> editedParents_;
  // It and all above it are marked as known.
  GDExtensionObjectPtr knownParent_ = nullptr;
  size_t untaken_ = 0, unsurveyedCount_ = 0, near_ = 0, returns_ = 0;
};

}  // namespace earshot::bridge
