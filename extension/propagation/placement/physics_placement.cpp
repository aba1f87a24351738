// Places a source outside props and surfaces, using only front-face ray casts.
#include "propagation/placement/physics_placement.h"

#include <ranges>

#include "geometry/sampling.h"
#include "propagation/placement/enclosing_solids.h"

namespace earshot::rays {
namespace {

// A source is put this far off a face. Chosen by hand. Less risks the physics engine's rounding; more moves the source
// further.
constexpr double kStandOffMetres = 0.02;
// A ray goes on from this far past a face. Chosen by hand. Less may hit the same face again; more skips thin layers.
constexpr double kPastFaceMetres = 2e-3;
// Faces found along one line. Chosen by hand. Each costs a ray.
constexpr size_t kMaxFaces = 12;
// Rays that look for anything behind a face. Chosen by hand. More overlook less, at a cast each.
constexpr int kFanRays = 8;
// The far side of a wall or a floor is looked for this far off. Chosen by hand. More takes a room of one mesh for a
// slab.
constexpr double kDeepestSlabMetres = 1.5;
// Added to each direction of the fan, along the way out of the face. Over 1, so that every ray leads away from it.
constexpr double kFanBias = 1.2;

struct Face {
  Vec3 point, normal;
  int32_t body = 0;

  Vec3 outside() const { return point + normal * kStandOffMetres; }
};

// A physics engine shows only the fronts of faces, and nothing of a solid that a ray starts in. So all is looked at
// from outside, with rays that end at the source.
class PhysicsPlacer {
 public:
  PhysicsPlacer(const RayCaster& caster, const SourceListenerPair& pair) : caster_(caster), pair_(pair) {}

  Vec3 place() const {
    const Vec3 toListener = normalized(pair_.listener - pair_.source);
    const double metres = std::min(distance(pair_.listener, pair_.source), kAcrossPropMetres);
    const std::vector<Face> faces = facesFrom(pair_.source, toListener, metres);
    const bool isBuried = caster_.isBuried(pair_.source, pair_.ignoredBody);
    const auto own = std::ranges::find_if(faces, [&](const Face& it) { return isPropRound(pair_.source, it.body); });
    if (own != faces.end()) return leaveStack(*own, toListener, faces);
    if (faces.empty() && metres < kAcrossPropMetres && !isBuried) return pair_.source;

    const double reach = std::max(kSurfaceDepthMetres, isBuried ? pair_.sourceRadius : 0);
    for (const Vec3& direction : {faces.empty() ? toListener : faces.back().normal, Vec3{0, 1, 0}}) {
      for (const Face& face : facesFrom(pair_.source, direction, reach + kStandOffMetres)) {
        const bool isOnIt = distance(face.point, pair_.source) < kSurfaceOffsetMetres;
        if (isOnIt || isBuried || isVoidBehind(face)) return face.outside();
      }
    }
    return pair_.source;
  }

 private:
  // What a ray meets on its way to the point from that side, the furthest from the point first.
  std::vector<Face> facesFrom(const Vec3& point, const Vec3& side, double metres) const {
    std::vector<Face> faces;
    while (faces.size() < kMaxFaces && metres > 0) {
      const Ray ray{point + side * metres, -side, metres + kPastFaceMetres};
      const SurfaceHit hit = caster_.closest(ray, pair_.ignoredBody);
      if (!hit) break;
      faces.push_back({ray.at(hit.metres), hit.normal, hit.part->body});
      metres -= hit.metres + kPastFaceMetres;
    }
    return faces;
  }

  // Whether the body is a prop round the point: it is hit from all six sides, within the size of a prop, and has no
  // faces that look at the point.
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
    if (narrowest < 2 * kSurfaceDepthMetres && narrowest < kSlabShare * (widths - narrowest - widest)) return false;
    const SurfaceHit inner = caster_.closest({point, {0, 1, 0}, kLargestPropMetres}, pair_.ignoredBody);
    return !inner || inner.part->body != body || caster_.isBuried(point, pair_.ignoredBody);
  }

  // The last face of the props that follow closely on the source's own. `faces` are met from `direction`.
  Face outermost(Face face, const Vec3& direction, std::span<const Face> faces) const {
    for (const Face& next : faces | std::views::reverse) {
      const double metres = dot(next.point - face.point, direction);
      if (metres <= 0) continue;
      const Vec3 beyond = face.point + direction * std::min(kSurfaceDepthMetres, metres / 2);
      const SurfaceHit back = caster_.closest(
          {face.point - direction * kPastFaceMetres, direction, kSurfaceDepthMetres}, pair_.ignoredBody);
      const bool isTouching = back || caster_.isBuried(beyond, pair_.ignoredBody);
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
    const auto topFace = std::ranges::find(above, own.body, &Face::body);
    if (topFace == above.end()) return own.outside();
    const Vec3 top = outermost(*topFace, up, above).outside(), corner{facing.x, top.y, facing.z};
    const auto isClear = [&](const Vec3& from, const Vec3& to) {
      return distance(from, to) == 0 || !(caster_.closest(Ray::between(from, to), pair_.ignoredBody) ||
                                          caster_.closest(Ray::between(to, from), pair_.ignoredBody));
    };
    return isClear(top, corner) && isClear(corner, facing) ? facing : own.outside();
  }

  bool isVoidBehind(const Face& face) const {
    // A closed mesh does not count as a solid, but has a face on the far side that cannot be seen from here.
    const Vec3 away = -face.normal;
    const std::vector<Face> beyond = facesFrom(pair_.source, away, kDeepestSlabMetres);
    const SurfaceHit seen = caster_.closest({pair_.source, away, kDeepestSlabMetres}, pair_.ignoredBody);
    if (!beyond.empty() && beyond.back().body == face.body && !(seen && seen.part->body == face.body)) return true;
    int hitCount = 0;
    for (int index = 0; index < kFanRays; ++index) {
      const Vec3 direction = normalized(fanDirection(index, kFanRays) + away * kFanBias);
      hitCount += static_cast<bool>(caster_.closest({pair_.source, direction}, pair_.ignoredBody));
    }
    // Things are sunk into terrain, so a few hits under it do not make a space.
    return hitCount <= (away.y < kUndersideNormalY ? kFanRays / 2 : 0);
  }

  const RayCaster& caster_;
  const SourceListenerPair& pair_;
};

}  // namespace

Vec3 placeSourceByRays(const RayCaster& caster, const SourceListenerPair& pair) {
  return PhysicsPlacer(caster, pair).place();
}

}  // namespace earshot::rays
