// Reads the poses of nodes into rows.
#include "godot/scene/poses.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "godot/values/objects.h"
#include "layouts.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

// Sorts rows of poses by the level that their distance curves give at the listener. Returns how many are in range.
void orderByLevel(ScriptCall& call) {
  namespace Pose = layout::SourcePoseRow;
  namespace Curve = layout::DistanceCurve;
  const std::span<int32_t> order = call.ints(4);
  const std::span<const double> poses = call.doubles(0, order.size() * Pose::stride);
  const std::span<const double> curves = call.doubles(1, order.size() * Curve::stride);
  const std::span<const double> exponents = call.doubles(2, 1), listener = call.doubles(3, 3);
  std::vector<double> levels(order.size());
  for (size_t row = 0; row < order.size(); ++row) {
    const double *at = &poses[row * Pose::stride + Pose::position], *curve = &curves[row * Curve::stride];
    const double distance = std::hypot(at[0] - listener[0], at[1] - listener[1], at[2] - listener[2]) + 1e-3;
    const double fade = curve[Curve::maxDistance] > 0 ? 1 - distance / curve[Curve::maxDistance] : 1;
    if (poses[row * Pose::stride + Pose::isPlaced] == 0 || !(fade > 0)) continue;
    const double exponent = exponents[std::min(static_cast<size_t>(curve[Curve::model]), exponents.size() - 1)];
    const double level =
        std::pow(10, curve[Curve::volumeDb] / 20) * std::pow(curve[Curve::unitSize] / distance, exponent) * fade;
    // One that is silent is still in range.
    levels[row] = level > 0 ? level : std::numeric_limits<double>::min();
  }
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&levels](int32_t row) { return levels[row]; });
  call.returnNumber(std::ranges::count_if(levels, [](double level) { return level > 0; }));
}

constexpr ScriptFunction kFunctions[] = {{"orderByLevel", orderByLevel}};

}  // namespace

void installPoses(ScriptEngine& engine) {
  engine.define(kFunctions);
  engine.define("readPoses", [](std::span<const Value> arguments) {
    namespace At = layout::SourcePoseRow;
    const std::vector<Value> nodes = arguments[0].items();
    const double perUnit = 1 / arguments[2].number();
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
