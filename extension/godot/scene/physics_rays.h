// Casts single rays in Godot's physics. Main thread only, and only while it can be queried.
#pragma once

#include <array>
#include <optional>

#include "godot/api/variant.h"

namespace earshot::bridge {

// Godot's Vector3.
using Point = std::array<float, 3>;

struct PhysicsHit {
  Point position, normal;
  uint64_t bodyRid;
  int64_t shape;
};

class PhysicsRays {
 public:
  // A PhysicsDirectSpaceState3D, its ray query, and a RayCast3D in the same world or nil. The node is used while it is
  // in the tree: `intersect_ray` spends more time on the dictionary that it returns than on the ray.
  PhysicsRays(Variant state, Variant query, const Variant& node);

  // From inside a shape, `hitsFromInside` meets it at once, with no normal.
  std::optional<PhysicsHit> cast(const Point& from, const Point& offset, bool hitsFromInside);
  // Of the last hit.
  Variant collider();

 private:
  struct Names {
    StringName intersectRay{"intersect_ray"}, setFrom{"set_from"}, setTo{"set_to"},
        setHitFromInside{"set_hit_from_inside"};
    Variant position = Variant::ofString("position"), normal = Variant::ofString("normal"),
            rid = Variant::ofString("rid"), collider = Variant::ofString("collider"),
            shape = Variant::ofString("shape");
  };

  std::optional<PhysicsHit> castByQuery(const Point& from, const Point& offset, bool hitsFromInside);

  Variant state_, query_;
  GDObjectInstanceID nodeId_;
  std::optional<Names> names_;
  // Nil where the node made the last cast.
  Variant answer_;
};

}  // namespace earshot::bridge
