#include "bridge/poses.h"

#include <array>

#include "bridge/objects.h"
#include "layouts.h"

namespace earshot::bridge {

void installPoses(ScriptEngine& engine) {
  engine.define("readPoses", [](std::span<const Value> arguments) {
    namespace At = layout::SourcePoseRow;
    const std::vector<Value> nodes = arguments[0].items();
    const double perUnit = 1 / arguments[2].number();
    const auto [element, bytes] = arguments[1].typedArray();
    if (element != Element::float64 || bytes.size() < nodes.size() * At::stride * sizeof(double))
      throw std::invalid_argument("there is no room for the poses");
    const StringName isInsideTree("is_inside_tree"), globalTransform("get_global_transform");
    double* row = reinterpret_cast<double*>(bytes.data());
    for (const Value& wrapper : nodes) {
      Variant node = livingObjectOf(wrapper);
      row[At::isPlaced] = node.object() && node.call(isInsideTree, {}).as<GDExtensionBool>();
      if (row[At::isPlaced] != 0) {
        // The basis by rows, and then the origin.
        const auto floats = node.call(globalTransform, {}).as<std::array<float, 12>>();
        const double length = std::hypot(floats[2], floats[5], floats[8]);
        for (int axis = 0; axis < 3; ++axis) {
          row[At::position + axis] = floats[9 + axis] * perUnit;
          row[At::forwards + axis] = -floats[3 * axis + 2] / (length == 0 ? 1 : length);
        }
      }
      row += At::stride;
    }
    return Value();
  });
}

}  // namespace earshot::bridge
