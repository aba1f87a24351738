// Reads the shapes of a PhysicsBody3D in one call, which takes a script some forty.
#pragma once

#include "geometry/bvh.h"
#include "godot/scene/node_classes.h"
#include "godot/scene/node_places.h"

namespace earshot::bridge {

class BodyReader final : public Shared {
 public:
  // The name of the metadata that gives a material.
  explicit BodyReader(std::string_view tag) : tag_(tag) {}

  // As `BodyFacts` in ts/bindings/scene-functions.ts.
  Value describe(JSContext* context, GDExtensionObjectPtr body);
  // It changes with all that `describe` tells, but for the body's parent and meshes.
  uint64_t fingerprintOf(GDExtensionObjectPtr body);
  // In its own space. Empty where a shape has no end.
  std::optional<rays::Box> boundsOf(GDExtensionObjectPtr body);
  // They are kept for the shapes that have many points.
  void forgetBounds() { boundsOfShapes_ = {}; }

 private:
  struct OwnedShape;

  template <typename Visit>
  void forEachShape(GDExtensionObjectPtr body, const Visit& visit);
  bool isTagged(GDExtensionObjectPtr object) const;
  bool isBesideMesh(GDExtensionObjectPtr body);
  std::optional<rays::Box> boundsOf(OwnedShape& shape);

  StringName tag_;
  ClassSorter shapes_{{"BoxShape3D", "SphereShape3D", "CapsuleShape3D", "CylinderShape3D", "ConvexPolygonShape3D",
                       "ConcavePolygonShape3D", "HeightMapShape3D", "WorldBoundaryShape3D"}};
  ClassSorter nodes_{{"MeshInstance3D", "Node"}};
  std::unordered_map<GDObjectInstanceID, rays::Box> boundsOfShapes_;
};

void installBodyReader(ScriptEngine& engine);

}  // namespace earshot::bridge
