#include "propagation/placement/prop_stack_exit.h"

#include "propagation/placement/point_placement.h"
#include "propagation/placement/solid_box.h"

namespace earshot::rays {
namespace {

// A way over a stack is tried at heights this far apart.
constexpr double kClimbMetres = 0.5;

// A ray from inside a prop, through the props that follow closely on it.
struct Run {
  // Nothing where it ends against a wall, or goes on for longer than a prop is wide.
  std::optional<Vec3> exit;
  // It meets only what is left out.
  bool isBare = false;
};

Run runAlong(const View& view, const Vec3& point, const Vec3& way) {
  const Ray ray{point, way, kLargestPropMetres + kTouchMetres};
  double metres = 0;
  int depth = 0;
  bool isBare = true;
  for (const Hit& hit : hitsAlong({view.world, view.ignoredBody}, ray)) {
    const bool isExit = leaves(hit, ray);
    if (!isExit && metres > 0 && depth == 0 && hit.metres > metres + kTouchMetres) break;
    if (view.sees(hit.part())) {
      if (hit.triangle->fill != Fill::convex && hit.triangle->fill != Fill::closed) return {};
      const Block block(solidOf(hit));
      if (!block.isSmall() || block.isSlab()) return {};
      isBare = false;
      depth += isExit ? -1 : 1;
    }
    if (isExit) metres = hit.metres;
  }
  if (depth != 0 || metres == 0 || metres > kLargestPropMetres) return {};
  return {ray.at(metres + kStandOffMetres), isBare};
}

bool hasWayOver(const View& view, const Vec3& start, const Vec3& end, double mostClimbMetres) {
  const auto isClear = [&](const Vec3& from, const Vec3& to) {
    return distance(from, to) == 0 || !view.isBlocked(Ray::between(from, to));
  };
  for (double climb = 0; climb <= mostClimbMetres; climb += kClimbMetres) {
    const Vec3 top = start + kUp * climb, corner{end.x, top.y, end.z};
    if (isClear(start, top) && isClear(top, corner) && isClear(corner, end)) return true;
  }
  return false;
}

}  // namespace

std::optional<Vec3> wayOutOfStack(const View& view, const PartRange& prop, const Vec3& point, const Vec3& listener) {
  const Run facing = runAlong(view, point, unit(listener - point));
  if (facing.isBare) return std::nullopt;
  const Run upwards = runAlong(view, point, kUp);
  bool isShutIn = !upwards.isBare;
  std::optional<Vec3> nearest;
  for (const Vec3& way : Block(prop).sideways()) {
    const Run run = runAlong(view, point, way);
    isShutIn &= !run.isBare;
    if (run.exit && (!nearest || distance(*run.exit, point) < distance(*nearest, point))) nearest = run.exit;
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
