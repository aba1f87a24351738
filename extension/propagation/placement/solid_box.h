// A solid as the box round it, which is enough to tell what touches what.
#pragma once

#include <array>

#include "propagation/placement/enclosing_solids.h"

namespace earshot::rays {

inline constexpr Vec3 kUp{0, 1, 0};
// Props this near each other are stacked. A pallet fits between them, and a passage does not.
inline constexpr double kTouchMetres = kSkinMetres;

// In the world. Of several solids, it is the first.
struct Block {
  explicit Block(const PartRange& parts) : solid(parts), box(parts.instance->mesh->solids[parts.first]) {
    box.centre = parts.instance->pose.apply(box.centre);
    for (Vec3& axis : box.axes) axis = parts.instance->pose.turn(axis);
    radius = length(Vec3::read(box.halves));
  }

  double base() const { return box.centre.y - box.reachAlong(kUp); }
  double top() const { return box.centre.y + box.reachAlong(kUp); }
  bool isSmall() const { return 2 * std::ranges::max(box.halves) <= kLargestPropMetres; }
  bool isSlab() const {
    std::array halves = std::to_array(box.halves);
    std::ranges::sort(halves);
    return halves[0] <= kSlabShare * halves[1];
  }
  bool liesFlat() const { return std::abs(box.axes[std::ranges::min_element(box.halves) - box.halves].y) > 0.9; }

  bool holds(const Vec3& point, double margin = 0) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(dot(point - box.centre, box.axes[axis])) > box.halves[axis] + margin) return false;
    }
    return true;
  }
  bool touches(const Block& other) const {
    const Vec3 apart = other.box.centre - box.centre;
    const double reach = radius + other.radius + kTouchMetres;
    if (dot(apart, apart) > reach * reach) return false;
    const auto reaches = [&](const SolidBounds& one, const SolidBounds& two) {
      for (int axis = 0; axis < 3; ++axis) {
        const Vec3& way = one.axes[axis];
        if (std::abs(dot(apart, way)) - one.halves[axis] - two.reachAlong(way) > kTouchMetres) return false;
      }
      return true;
    };
    return reaches(box, other.box) && reaches(other.box, box);
  }
  // Level, and along its sides if it stands upright.
  std::array<Vec3, 4> sideways() const {
    const Vec3 axis = std::ranges::min(box.axes, {}, [](const Vec3& it) { return std::abs(it.y); });
    const Vec3 way = unit(Vec3{axis.x, 0, axis.z}), other{-way.z, 0, way.x};
    return {way, -way, other, -other};
  }

  PartRange solid;
  SolidBounds box;
  double radius = 0;
};

}  // namespace earshot::rays
