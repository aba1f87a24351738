// Follows rays out through a stack of props, to find where its sound comes from.
#include "propagation/placement/prop_stack_exit.h"

#include "propagation/placement/point_placement.h"
#include "propagation/placement/solid_box.h"

namespace earshot::rays {
namespace {

// A way over a stack is tried at heights this far apart. Chosen by hand. Less finds lower gaps, with more rays.
constexpr double kClimbMetres = 0.5;

// A ray from inside a prop, through the props that follow closely on it.
struct StackRay {
  // Nothing where it ends against a wall, or goes on for longer than a prop is wide.
  std::optional<Vec3> exit;
  // It hits only parts that are left out already.
  bool hitsOnlyIgnored = false;
};

StackRay castThroughStack(const WorldView& view, const Vec3& point, const Vec3& direction) {
  const Ray ray{point, direction, kLargestPropMetres + kStackGapMetres};
  double metres = 0;
  int depth = 0;
  bool hitsOnlyIgnored = true;
  for (const Hit& hit : hitsAlong({view.world, view.ignoredBody}, ray)) {
    const bool isExit = leaves(hit, ray);
    if (!isExit && metres > 0 && depth == 0 && hit.metres > metres + kStackGapMetres) break;
    if (view.sees(hit.part())) {
      if (hit.triangle->solidity != Solidity::convex && hit.triangle->solidity != Solidity::closed) return {};
      const SolidBox solidBox(solidOf(hit));
      if (!solidBox.isSmall() || solidBox.isSlab()) return {};
      hitsOnlyIgnored = false;
      depth += isExit ? -1 : 1;
    }
    if (isExit) metres = hit.metres;
  }
  if (depth != 0 || metres == 0 || metres > kLargestPropMetres) return {};
  return {ray.at(metres + kStandOffMetres), hitsOnlyIgnored};
}

bool hasWayOver(const WorldView& view, const Vec3& start, const Vec3& end, double maxClimbMetres) {
  const auto isClear = [&](const Vec3& from, const Vec3& to) {
    return distance(from, to) == 0 || !view.isBlocked(Ray::between(from, to));
  };
  for (double climb = 0; climb <= maxClimbMetres; climb += kClimbMetres) {
    const Vec3 top = start + kUp * climb, corner{end.x, top.y, end.z};
    if (isClear(start, top) && isClear(top, corner) && isClear(corner, end)) return true;
  }
  return false;
}

}  // namespace

std::optional<Vec3> wayOutOfStack(const WorldView& view, const PartRange& prop, const Vec3& point,
                                  const Vec3& listener) {
  const StackRay facing = castThroughStack(view, point, normalized(listener - point));
  if (facing.hitsOnlyIgnored) return std::nullopt;
  const StackRay upwards = castThroughStack(view, point, kUp);
  bool isShutIn = !upwards.hitsOnlyIgnored;
  std::optional<Vec3> nearest;
  for (const Vec3& direction : SolidBox(prop).sideways()) {
    const StackRay sideRay = castThroughStack(view, point, direction);
    isShutIn &= !sideRay.hitsOnlyIgnored;
    if (sideRay.exit && (!nearest || distance(*sideRay.exit, point) < distance(*nearest, point)))
      nearest = sideRay.exit;
  }
  // With no side, it is ground.
  if (!nearest) return std::nullopt;
  // The side towards the listener may be that of a wall of blocks. It is the stack's own if a way leads over the top.
  const double climb = isShutIn ? kLargestPropMetres / 2 : 0;
  if (upwards.exit && facing.exit && hasWayOver(view, *upwards.exit, *facing.exit, climb)) return facing.exit;
  if (!isShutIn) return std::nullopt;
  return upwards.exit ? upwards.exit : nearest;
}

}  // namespace earshot::rays
