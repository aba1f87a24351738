// Keeps a copy of the offset that ts/godot/common/level-space.ts decides. Main thread only.
#include "godot/scene/node_places.h"

#include "godot/scene/node_classes.h"
#include "godot/script/realm.h"
#include "godot/values/objects.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

rays::Vec3 offset;
// In units, and as a share of the distance from the game's origin.
double fixedRounding = 0, relativeRounding = 0;

}  // namespace

rays::Transform transformOf(const GodotTransform& floats) {
  const auto column = [&](int axis) { return rays::Vec3{floats[axis], floats[3 + axis], floats[6 + axis]}; };
  return {column(0), column(1), column(2), rays::Vec3::read(&floats[9])};
}

Value toScript(const rays::Transform& transform) {
  const Realm& realm = Realm::get();
  JSContext* context = realm.engine.context();
  const auto ofAxes = [&](const auto& along) {
    const JSValue object = JS_NewObject(context);
    for (int axis = 0; axis < 3; ++axis)
      JS_DefinePropertyValue(context, object, realm.axes[axis], along(axis), JS_PROP_C_W_E);
    return object;
  };
  const auto ofVector = [&](const rays::Vec3& a) {
    return ofAxes([&](int axis) { return JS_NewFloat64(context, a[axis]); });
  };
  const rays::Vec3 columns[] = {transform.x, transform.y, transform.z};
  Value result(context, JS_NewObject(context));
  result.set("basis", {context, ofAxes([&](int axis) { return ofVector(columns[axis]); })});
  result.set("origin", {context, ofVector(transform.origin)});
  return result;
}

rays::Vec3 vectorOf(const Value& vector) { return {vector["x"].number(), vector["y"].number(), vector["z"].number()}; }

const rays::Vec3& levelOffset() { return offset; }

std::optional<rays::Transform> placeOf(GDExtensionObjectPtr node) {
  static const BoundMethod<GodotTransform()> globalTransform(EARSHOT_METHOD(Node3D, get_global_transform));
  if (!isInTree(node)) return std::nullopt;
  rays::Transform place = transformOf(globalTransform(node));
  place.origin = place.origin + offset;
  return place;
}

bool isSamePlace(const rays::Transform& a, const rays::Transform& b) {
  // Written so that a transform that stays NaN does not count as moving.
  return !(distance(a.x, b.x) + distance(a.y, b.y) + distance(a.z, b.z) > 0) &&
         !(distance(a.origin, b.origin) > fixedRounding + relativeRounding * distance(a.origin, offset)) &&
         isFinite(a.x + a.y + a.z + a.origin) == isFinite(b.x + b.y + b.z + b.origin);
}

void installNodePlaces(ScriptEngine& engine) {
  engine.define("placeOfNode", [](std::span<const Value> arguments) {
    const std::optional<rays::Transform> place = placeOf(livingObjectOf(arguments[0]));
    const double by = 1 / arguments[1].number();
    return place ? toScript({place->x * by, place->y * by, place->z * by, place->origin * by}) : Value();
  });
  engine.define("setLevelOffset", [](std::span<const Value> arguments) {
    offset = vectorOf(arguments[0]);
    fixedRounding = arguments[1].number();
    relativeRounding = arguments[2].number();
    return Value();
  });
}

}  // namespace earshot::bridge
