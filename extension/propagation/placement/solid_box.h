// A solid as the box round it, which is enough to tell what touches what.
#pragma once

#include <array>

#include "propagation/placement/enclosing_solids.h"

namespace earshot::rays {

inline constexpr Vec3 kUp{0, 1, 0};
// A slab tilted by up to 26° lies flat. Chosen by hand. Less takes a leaning wall for a floor.
inline constexpr double kFlatCosine = 0.9;
// Props this near each other are stacked. A pallet fits between them, and a passage does not. Chosen by hand. More
// joins props that stand apart.
inline constexpr double kStackGapMetres = kSurfaceDepthMetres;

// In world coordinates. Where the range has several solids, it is the box of the first.
struct SolidBox {
  explicit SolidBox(const PartRange& parts) : solid(parts), box(parts.instance->mesh->solids[parts.first]) {
    box.centre = parts.instance->pose.apply(box.centre);
    for (Vec3& axis : box.axes) axis = parts.instance->pose.applyBasis(axis);
    radius = length(Vec3::read(box.halfSizes));
  }

  double base() const { return box.centre.y - box.halfWidthAlong(kUp); }
  double top() const { return box.centre.y + box.halfWidthAlong(kUp); }
  bool isSmall() const { return 2 * std::ranges::max(box.halfSizes) <= kLargestPropMetres; }
  bool isSlab() const {
    std::array halfSizes = std::to_array(box.halfSizes);
    std::ranges::sort(halfSizes);
    return halfSizes[0] <= kSlabShare * halfSizes[1];
  }
  bool liesFlat() const {
    return std::abs(box.axes[std::ranges::min_element(box.halfSizes) - box.halfSizes].y) > kFlatCosine;
  }

  bool contains(const Vec3& point, double margin = 0) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(dot(point - box.centre, box.axes[axis])) > box.halfSizes[axis] + margin) return false;
    }
    return true;
  }
  bool touches(const SolidBox& other) const {
    const Vec3 apart = other.box.centre - box.centre;
    const double reach = radius + other.radius + kStackGapMetres;
    if (dot(apart, apart) > reach * reach) return false;
    const auto reaches = [&](const SolidBounds& one, const SolidBounds& two) {
      for (int axis = 0; axis < 3; ++axis) {
        const Vec3& direction = one.axes[axis];
        if (std::abs(dot(apart, direction)) - one.halfSizes[axis] - two.halfWidthAlong(direction) > kStackGapMetres)
          return false;
      }
      return true;
    };
    return reaches(box, other.box) && reaches(other.box, box);
  }
  // Four horizontal directions, along its sides if it stands upright.
  std::array<Vec3, 4> sideways() const {
    const Vec3 axis = std::ranges::min(box.axes, {}, [](const Vec3& it) { return std::abs(it.y); });
    const Vec3 direction = normalized(Vec3{axis.x, 0, axis.z}), other{-direction.z, 0, direction.x};
    return {direction, -direction, other, -other};
  }

  PartRange solid;
  SolidBounds box;
  double radius = 0;
};

}  // namespace earshot::rays
