// Goes through a body's shape owners, with calls by pointer.
#include "godot/scene/body_reader.h"

#include "godot/scene/fingerprint.h"
#include "godot/scene/packed_array.h"
#include "godot/values/marshal.h"
#include "godot/values/objects.h"

namespace earshot::bridge {
namespace {

using Point = std::array<float, 3>;
// In the order of the sorters' classes.
enum ShapeClass { kBox, kSphere, kCapsule, kCylinder, kHull, kTriangles, kHeights, kBoundary };
enum NodeClass { kMesh, kOtherNode, kNoNode };

struct Methods {
  BoundMethod<PackedInts()> owners{EARSHOT_METHOD(CollisionObject3D, get_shape_owners)};
  BoundMethod<GDExtensionBool(int64_t)> isDisabled{EARSHOT_METHOD(CollisionObject3D, is_shape_owner_disabled)};
  BoundMethod<GDExtensionObjectPtr(int64_t)> owner{EARSHOT_METHOD(CollisionObject3D, shape_owner_get_owner)};
  BoundMethod<GodotTransform(int64_t)> transform{EARSHOT_METHOD(CollisionObject3D, shape_owner_get_transform)};
  BoundMethod<int64_t(int64_t)> shapeCount{EARSHOT_METHOD(CollisionObject3D, shape_owner_get_shape_count)};
  BoundMethod<int64_t()> layers{EARSHOT_METHOD(CollisionObject3D, get_collision_layer)},
      disableMode{EARSHOT_METHOD(CollisionObject3D, get_disable_mode)},
      processMode{EARSHOT_METHOD(Node, get_process_mode)};
  BoundMethod<GDExtensionBool(StringName)> hasMeta{EARSHOT_METHOD(Object, has_meta)};
  BoundMethod<int64_t(GDExtensionBool)> childCount{EARSHOT_METHOD(Node, get_child_count)};
  BoundMethod<GDExtensionObjectPtr(int64_t, GDExtensionBool)> child{EARSHOT_METHOD(Node, get_child)};
  BoundMethod<Point()> boxSize{EARSHOT_METHOD(BoxShape3D, get_size)};
};

const Methods& methods() {
  static const Methods bound;
  return bound;
}

// With Variants, since a call by pointer would leave a reference to the shape that nothing drops.
Variant shapeOf(GDExtensionObjectPtr body, int64_t ownerId, int64_t index) {
  static const GDExtensionMethodBindPtr bind =
      godot.classdb_get_method_bind(StringName("CollisionObject3D").ptr(), StringName("shape_owner_get_shape").ptr(),
                                    hashes::CollisionObject3D_shape_owner_get_shape);
  const Variant values[] = {Variant::ofInt(ownerId), Variant::ofInt(index)};
  const GDExtensionConstVariantPtr arguments[] = {&values[0], &values[1]};
  Variant shape;
  GDExtensionCallError error{};
  godot.object_method_bind_call(bind, body, arguments, std::ssize(arguments), &shape, &error);
  return shape;
}

rays::Box centredBox(const rays::Vec3& size) {
  rays::Box box;
  box.grow(size * 0.5, 0);
  box.grow(size * -0.5, 0);
  return box;
}

}  // namespace

struct BodyReader::OwnedShape {
  int64_t ownerId, index;
  // Null where that is the body, or no node.
  GDExtensionObjectPtr ownerNode;
  GodotTransform transform;
  Variant resource;
  int shapeClass;
};

template <typename Visit>
void BodyReader::forEachShape(GDExtensionObjectPtr body, const Visit& visit) {
  const Methods& call = methods();
  const PackedInts owners = call.owners(body);
  for (const int64_t ownerId : owners.items()) {
    if (call.isDisabled(body, ownerId)) continue;
    GDExtensionObjectPtr node = call.owner(body, ownerId);
    if (node == body || (node && nodes_.sort(node) == kNoNode)) node = nullptr;
    const GodotTransform transform = call.transform(body, ownerId);
    for (int64_t index = 0, count = call.shapeCount(body, ownerId); index < count; ++index) {
      Variant resource = shapeOf(body, ownerId, index);
      const GDExtensionObjectPtr pointer = resource.object();
      if (!pointer) continue;
      OwnedShape shape{ownerId, index, node, transform, std::move(resource), shapes_.sort(pointer)};
      visit(shape);
    }
  }
}

bool BodyReader::isTagged(GDExtensionObjectPtr object) const { return object && methods().hasMeta(object, tag_); }

bool BodyReader::isBesideMesh(GDExtensionObjectPtr body) {
  for (int64_t index = methods().childCount(body, false); index-- > 0;) {
    if (nodes_.sort(methods().child(body, index, false)) == kMesh) return true;
  }
  const GDExtensionObjectPtr parent = parentOf(body);
  return parent && nodes_.sort(parent) == kMesh;
}

Value BodyReader::describe(JSContext* context, GDExtensionObjectPtr body) {
  const auto number = [](auto value) { return toScript(Variant::ofInt(static_cast<int64_t>(value))); };
  const auto truth = [&](bool value) { return Value(context, JS_NewBool(context, value)); };
  const Value shapes(context, JS_NewArray(context));
  uint32_t count = 0;
  forEachShape(body, [&](OwnedShape& shape) {
    const bool isBox = shape.shapeClass == kBox;
    const Point size = isBox ? methods().boxSize(shape.resource.object()) : Point{1, 1, 1};
    rays::Transform placed = transformOf(shape.transform);
    placed = {placed.x * size[0], placed.y * size[1], placed.z * size[2], placed.origin};
    const Value facts(context, JS_NewObject(context));
    facts.set("ownerId", number(shape.ownerId));
    facts.set("index", number(shape.index));
    facts.set("transform", toScript(placed));
    if (isTagged(shape.ownerNode)) facts.set("isTagged", truth(true));
    if (!isBox) facts.set("resource", toScript(shape.resource));
    shapes.setAt(count++, facts);
  });
  Value facts(context, JS_NewObject(context));
  facts.set("layers", number(methods().layers(body)));
  facts.set("parentId", number(idOf(parentOf(body))));
  facts.set("shapes", shapes);
  // Most bodies have none of these, and each takes as long to set as to ask for.
  if (const int64_t mode = methods().processMode(body)) facts.set("processMode", number(mode));
  if (const int64_t mode = methods().disableMode(body)) facts.set("disableMode", number(mode));
  if (isTagged(body)) facts.set("isTagged", truth(true));
  if (isBesideMesh(body)) facts.set("isBesideMesh", truth(true));
  return facts;
}

uint64_t BodyReader::fingerprintOf(GDExtensionObjectPtr body) {
  Fingerprint hash;
  hash.add(methods().layers(body));
  hash.add(methods().processMode(body));
  hash.add(methods().disableMode(body));
  hash.add(isTagged(body));
  forEachShape(body, [&](OwnedShape& shape) {
    hash.add(shape.ownerId);
    hash.add(shape.resource.objectId());
    hash.add(isTagged(shape.ownerNode));
    hash.addPlain(shape.transform);
    if (shape.shapeClass == kBox) hash.addPlain(methods().boxSize(shape.resource.object()));
  });
  return hash.value;
}

std::optional<rays::Box> BodyReader::boundsOf(OwnedShape& shape) {
  Variant& resource = shape.resource;
  const auto number = [&](std::string_view getter) {
    return resource.call(getter).convertedTo(GDEXTENSION_VARIANT_TYPE_FLOAT).as<double>();
  };
  switch (shape.shapeClass) {
    case kBox:
      return centredBox(rays::Vec3::read(methods().boxSize(resource.object()).data()));
    case kSphere:
      return centredBox(rays::Vec3{2, 2, 2} * number("get_radius"));
    case kCapsule:
    case kCylinder:
      return centredBox(rays::Vec3{2, 0, 2} * number("get_radius") + rays::Vec3{0, number("get_height"), 0});
    case kHeights: {
      const double height = std::max(std::abs(number("get_min_height")), std::abs(number("get_max_height")));
      return centredBox({number("get_map_width"), 2 * height, number("get_map_depth")});
    }
    case kHull:
    case kTriangles: {
      const auto [entry, isNew] = boundsOfShapes_.try_emplace(resource.objectId());
      if (!isNew) return entry->second;
      const PackedPoints points(resource.call(shape.shapeClass == kHull ? "get_points" : "get_faces"));
      // The bounds only decide what is read first, so some thousand points of a large mesh will do.
      const std::span<const Point> all = points.items();
      for (size_t index = 0; index < all.size(); index += 1 + all.size() / 4096)
        entry->second.grow(rays::Vec3::read(all[index].data()), 0);
      return entry->second;
    }
    case kBoundary:
      return std::nullopt;
    default:
      return rays::Box();
  }
}

std::optional<rays::Box> BodyReader::boundsOf(GDExtensionObjectPtr body) {
  std::optional<rays::Box> whole = rays::Box();
  forEachShape(body, [&](OwnedShape& shape) {
    const std::optional<rays::Box> own = whole ? boundsOf(shape) : std::nullopt;
    if (!own) return whole.reset();
    const rays::Transform placed = transformOf(shape.transform);
    for (int corner = 0; corner < 8; ++corner) {
      if (const rays::Vec3 point = placed.apply(own->corner(corner)); isFinite(point)) whole->grow(point, 0);
    }
  });
  return whole;
}

void installBodyReader(ScriptEngine& engine) {
  engine.define("makeBodyReader", [&engine](std::span<const Value> arguments) {
    return engine.wrapHandle(std::make_shared<BodyReader>(arguments[0].text()));
  });
  engine.define("describeBody", [&engine](std::span<const Value> arguments) {
    const GDExtensionObjectPtr body = livingObjectOf(arguments[1]);
    if (!body) throw std::invalid_argument("the body has been freed");
    return engine.handleOf<BodyReader>(arguments[0])->describe(engine.context(), body);
  });
}

}  // namespace earshot::bridge
