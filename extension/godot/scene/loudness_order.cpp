// Reads each player's distance curve, and sorts the players by it.
#include "godot/scene/loudness_order.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "layouts.h"

namespace earshot::bridge {

void orderByLoudness(ScriptCall& call) {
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

}  // namespace earshot::bridge
