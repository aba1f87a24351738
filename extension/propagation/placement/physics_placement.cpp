#include "propagation/placement/physics_placement.h"

#include <ranges>

#include "geometry/sampling.h"
#include "propagation/placement/enclosing_solids.h"

namespace earshot::rays {
namespace {

constexpr double kStandOffMetres = 0.02;
constexpr double kPastFaceMetres = 2e-3;
constexpr size_t kMostFaces = 12;
constexpr int kFanRays = 8;
constexpr double kDeepestSlabMetres = 1.5;

struct Face {
  Vec3 point, normal;
  int32_t body = 0;

  Vec3 outside() const { return point + normal * kStandOffMetres; }
};

// A physics engine shows only the fronts of faces, and nothing of a solid that a ray starts in. So all is looked at
// from outside, with rays that end at the source.
class Placer {
 public:
  Placer(const Space& space, const Pair& pair) : space_(space), pair_(pair) {}

  Vec3 place() const {
    const Vec3 toListener = unit(pair_.listener - pair_.source);
    const double metres = std::min(distance(pair_.listener, pair_.source), kAcrossPropMetres);
    const std::vector<Face> faces = facesFrom(pair_.source, toListener, metres);
    const bool isBuried = space_.isBuried(pair_.source, pair_.ignoredBody);
    const auto own = std::ranges::find_if(faces, [&](const Face& it) { return isPropRound(pair_.source, it.body); });
    if (own != faces.end()) return leaveStack(*own, toListener, faces);
    if (faces.empty() && metres < kAcrossPropMetres && !isBuried) return pair_.source;

    const double reach = std::max(kSkinMetres, isBuried ? pair_.sourceRadius : 0);
    for (const Vec3& way : {faces.empty() ? toListener : faces.back().normal, Vec3{0, 1, 0}}) {
      for (const Face& face : facesFrom(pair_.source, way, reach + kStandOffMetres)) {
        const bool isOnIt = distance(face.point, pair_.source) < kTouchLiftMetres;
        if (isOnIt || isBuried || isVoidBehind(face)) return face.outside();
      }
    }
    return pair_.source;
  }

 private:
  // What a ray meets on its way to the point from that side, the furthest from the point first.
  std::vector<Face> facesFrom(const Vec3& point, const Vec3& side, double metres) const {
    std::vector<Face> faces;
    while (faces.size() < kMostFaces && metres > 0) {
      const Ray ray{point + side * metres, -side, metres + kPastFaceMetres};
      const Touch touch = space_.closest(ray, pair_.ignoredBody);
      if (!touch) break;
      faces.push_back({ray.at(touch.metres), touch.normal, touch.part->body});
      metres -= touch.metres + kPastFaceMetres;
    }
    return faces;
  }

  // It is met from all six sides, within the size of a prop, and has no faces that look at the point.
  bool isPropRound(const Vec3& point, int32_t body) const {
    double narrowest = kInfinity, widths = 0, widest = 0;
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 1, 0}}) {
      double width = 0;
      for (const Vec3& side : {axis, -axis}) {
        const std::vector<Face> faces = facesFrom(point, side, kLargestPropMetres);
        const auto own = std::ranges::find(faces, body, &Face::body);
        // Its underside may lie in the face of the ground.
        if (own == faces.end() && side.y >= 0) return false;
        if (own != faces.end()) width += distance(own->point, point);
      }
      if (width > kLargestPropMetres) return false;
      narrowest = std::min(narrowest, width);
      widest = std::max(widest, width);
      widths += width;
    }
    if (narrowest < 2 * kSkinMetres && narrowest < kSlabShare * (widths - narrowest - widest)) return false;
    const Touch inner = space_.closest({point, {0, 1, 0}, kLargestPropMetres}, pair_.ignoredBody);
    return !inner || inner.part->body != body || space_.isBuried(point, pair_.ignoredBody);
  }

  // The last face of the props that follow closely on the source's own. `faces` are met from `way`.
  Face outermost(Face face, const Vec3& way, std::span<const Face> faces) const {
    for (const Face& next : faces | std::views::reverse) {
      const double metres = dot(next.point - face.point, way);
      if (metres <= 0) continue;
      const Vec3 beyond = face.point + way * std::min(kSkinMetres, metres / 2);
      const Touch back = space_.closest({face.point - way * kPastFaceMetres, way, kSkinMetres}, pair_.ignoredBody);
      const bool isTouching = back || space_.isBuried(beyond, pair_.ignoredBody);
      if (!isTouching || !isPropRound(next.point - next.normal * kStandOffMetres, next.body)) break;
      face = next;
    }
    return face;
  }

  // The side towards the listener may be that of a wall of blocks. It is the stack's own if a way leads over the top.
  Vec3 leaveStack(const Face& own, const Vec3& toListener, std::span<const Face> faces) const {
    const Vec3 facing = outermost(own, toListener, faces).outside(), up{0, 1, 0};
    if (distance(facing, own.outside()) == 0) return facing;
    const std::vector<Face> above = facesFrom(pair_.source, up, kLargestPropMetres);
    const auto lid = std::ranges::find(above, own.body, &Face::body);
    if (lid == above.end()) return own.outside();
    const Vec3 top = outermost(*lid, up, above).outside(), corner{facing.x, top.y, facing.z};
    const auto isClear = [&](const Vec3& from, const Vec3& to) {
      return distance(from, to) == 0 || !(space_.closest(Ray::between(from, to), pair_.ignoredBody) ||
                                          space_.closest(Ray::between(to, from), pair_.ignoredBody));
    };
    return isClear(top, corner) && isClear(corner, facing) ? facing : own.outside();
  }

  bool isVoidBehind(const Face& face) const {
    // A closed mesh does not count as a solid, but has a face on the far side that cannot be seen from here.
    const Vec3 away = -face.normal;
    const std::vector<Face> beyond = facesFrom(pair_.source, away, kDeepestSlabMetres);
    const Touch seen = space_.closest({pair_.source, away, kDeepestSlabMetres}, pair_.ignoredBody);
    if (!beyond.empty() && beyond.back().body == face.body && !(seen && seen.part->body == face.body)) return true;
    int met = 0;
    for (int index = 0; index < kFanRays; ++index) {
      const Vec3 direction = unit(fanDirection(index, kFanRays) + away * 1.2);
      met += static_cast<bool>(space_.closest({pair_.source, direction}, pair_.ignoredBody));
    }
    // Things are sunk into terrain.
    return met <= (away.y < -0.2 ? kFanRays / 2 : 0);
  }

  const Space& space_;
  const Pair& pair_;
};

}  // namespace

Vec3 placeSourceInSpace(const Space& space, const Pair& pair) { return Placer(space, pair).place(); }

}  // namespace earshot::rays
