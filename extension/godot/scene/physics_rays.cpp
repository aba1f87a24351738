// Casts with a hidden RayCast3D, called by pointer, or else with `intersect_ray`.
#include "godot/scene/physics_rays.h"

#include "method_hashes.h"

namespace earshot::bridge {
namespace {

struct RayCastMethods {
  BoundMethod<GDExtensionBool()> isInsideTree{EARSHOT_METHOD(Node, is_inside_tree)},
      isColliding{EARSHOT_METHOD(RayCast3D, is_colliding)};
  BoundMethod<void(Point)> setPosition{EARSHOT_METHOD(Node3D, set_position)},
      setTarget{EARSHOT_METHOD(RayCast3D, set_target_position)};
  BoundMethod<void(GDExtensionBool)> setHitFromInside{EARSHOT_METHOD(RayCast3D, set_hit_from_inside)};
  BoundMethod<void()> update{EARSHOT_METHOD(RayCast3D, force_raycast_update)};
  BoundMethod<Point()> point{EARSHOT_METHOD(RayCast3D, get_collision_point)},
      normal{EARSHOT_METHOD(RayCast3D, get_collision_normal)};
  BoundMethod<uint64_t()> rid{EARSHOT_METHOD(RayCast3D, get_collider_rid)};
  BoundMethod<int64_t()> shape{EARSHOT_METHOD(RayCast3D, get_collider_shape)};
};

}  // namespace

PhysicsRays::PhysicsRays(Variant state, Variant query, const Variant& node)
    : state_(std::move(state)), query_(std::move(query)), nodeId_(node.objectId()) {}

std::optional<PhysicsHit> PhysicsRays::cast(const Point& from, const Point& offset, bool hitsFromInside) {
  static const RayCastMethods methods;
  const GDExtensionObjectPtr node = nodeId_ ? godot.object_get_instance_from_id(nodeId_) : nullptr;
  if (!node || !methods.isInsideTree(node)) return castByQuery(from, offset, hitsFromInside);
  answer_ = {};
  methods.setPosition(node, from);
  methods.setTarget(node, offset);
  if (hitsFromInside) methods.setHitFromInside(node, true);
  methods.update(node);
  if (hitsFromInside) methods.setHitFromInside(node, false);
  if (!methods.isColliding(node)) return std::nullopt;
  return PhysicsHit{methods.point(node), methods.normal(node), methods.rid(node), methods.shape(node)};
}

std::optional<PhysicsHit> PhysicsRays::castByQuery(const Point& from, const Point& offset, bool hitsFromInside) {
  const Point to{from[0] + offset[0], from[1] + offset[1], from[2] + offset[2]};
  if (!names_) names_.emplace();
  const auto set = [&](const StringName& setter, VariantType type, const void* value) {
    const Variant argument = Variant::from(type, value);
    query_.call(setter, {&argument, 1});
  };
  set(names_->setFrom, GDEXTENSION_VARIANT_TYPE_VECTOR3, &from);
  set(names_->setTo, GDEXTENSION_VARIANT_TYPE_VECTOR3, &to);
  set(names_->setHitFromInside, GDEXTENSION_VARIANT_TYPE_BOOL, &hitsFromInside);
  answer_ = state_.call(names_->intersectRay, {&query_, 1});
  const Variant position = answer_.at(names_->position);
  if (position.type() != GDEXTENSION_VARIANT_TYPE_VECTOR3) return std::nullopt;
  return PhysicsHit{position.as<Point>(), answer_.at(names_->normal).as<Point>(),
                    answer_.at(names_->rid).as<uint64_t>(), answer_.at(names_->shape).as<int64_t>()};
}

Variant PhysicsRays::collider() {
  if (answer_.type() != GDEXTENSION_VARIANT_TYPE_NIL) return answer_.at(names_->collider);
  return Variant::ofObject(godot.object_get_instance_from_id(nodeId_)).call("get_collider");
}

}  // namespace earshot::bridge
