// Reads the poses of nodes into rows.
#include "godot/scene/poses.h"

#include <array>
#include <cmath>

#include "godot/scene/loudness_order.h"
#include "godot/scene/node_places.h"
#include "godot/values/objects.h"
#include "layouts.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

constexpr ScriptFunction kFunctions[] = {{"orderByLoudness", orderByLoudness}};

}  // namespace

void installPoses(ScriptEngine& engine) {
  engine.define(kFunctions);
  engine.define("readPoses", [](std::span<const Value> arguments) {
    namespace At = layout::SourcePoseRow;
    const std::vector<Value> nodes = arguments[0].items();
    const double perUnit = 1 / arguments[2].number();
    const rays::Vec3 offset = arguments[3].isNullish() ? rays::Vec3() : vectorOf(arguments[3]);
    const auto [element, bytes] = arguments[1].typedArray();
    if (element != Element::float64 || bytes.size() < nodes.size() * At::stride * sizeof(double))
      throw std::invalid_argument("there is no room for the poses");
    static const BoundMethod<GDExtensionBool()> isInsideTree(EARSHOT_METHOD(Node, is_inside_tree));
    static const BoundMethod<std::array<float, 12>()> globalTransform(EARSHOT_METHOD(Node3D, get_global_transform));
    double* row = reinterpret_cast<double*>(bytes.data());
    for (const Value& wrapper : nodes) {
      const GDExtensionObjectPtr node = livingObjectOf(wrapper);
      row[At::isPlaced] = node && isInsideTree(node);
      if (row[At::isPlaced] != 0) {
        // The basis by rows, and then the origin.
        const auto floats = globalTransform(node);
        const double length = std::hypot(floats[2], floats[5], floats[8]);
        for (int axis = 0; axis < 3; ++axis) {
          row[At::position + axis] = (floats[9 + axis] + offset[axis]) * perUnit;
          row[At::forwards + axis] = -floats[3 * axis + 2] / (length == 0 ? 1 : length);
        }
      }
      row += At::stride;
    }
    return Value();
  });
}

}  // namespace earshot::bridge
