// Mirrors the ends of a diffraction path, and slides its bends along their silhouettes to suit.
#include "propagation/diffraction/reflected_paths.h"

#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// The ground is looked for this far under an end, and a wall this far beside it. Chosen by hand: a further one adds
// little, and late.
constexpr double kGroundReachMetres = 30, kWallReachMetres = 50;
// Level rays that look for walls from each end. Chosen by hand. More find narrower walls.
constexpr int kWallRays = 10;
// Ground is no steeper than 60°, and where the sound meets it, it leans within 45° of the ground under the end.
constexpr double kGroundCosine = 0.5, kSameGroundCosine = 0.7;
// Square metres. Chosen by hand: a smaller wall scatters most of what meets it.
constexpr double kSmallestWallSquareMetres = 2;
// A wall this near the bend is part of what the path goes round, whose faces the bend's own gain counts.
constexpr double kOwnFaceMetres = 0.35;
// As a bend slides down an upright edge into the ground, the reflection before it hands over to the one after it, over
// this height. Chosen by hand. Less is a step where the two do not quite match.
constexpr double kHandOverMetres = 0.1;
// Segments end this far off a face or a silhouette, clear of its seal.
constexpr double kLiftMetres = 5e-3;

struct Mirror {
  // Faces the end.
  Plane plane;
  const Instance* instance = nullptr;
  int32_t surface = 0;
  // The sound may meet the ground on another surface than the one under the end.
  bool isGround = false;
  // What the ground under the end keeps.
  Bands gain{};

  uint64_t id() const { return mixBits(1 + (static_cast<uint64_t>(instance->piece->id) << 32 | surface)); }
};

Plane planeOf(const Hit& hit, const Ray& ray) {
  const Vec3 normal = hit.normalFacing(ray.direction);
  return {normal, dot(normal, ray.at(hit.metres))};
}

Bands specularGainOf(const Hit& hit) {
  return amplitudeOf(hit.part().reflectance * (Bands::all(1) - hit.part().scattering));
}

std::optional<Mirror> groundUnder(const WorldView& view, const Vec3& end) {
  const Ray down{end, {0, -1, 0}, kGroundReachMetres};
  const Hit hit = view.closest(down);
  if (!hit || hit.normalFacing(down.direction).y < kGroundCosine) return std::nullopt;
  return Mirror{planeOf(hit, down), hit.instance, hit.surface, true, specularGainOf(hit)};
}

std::vector<Mirror> wallsRound(const WorldView& view, const Vec3& end) {
  std::vector<Mirror> walls;
  for (int index = 0; index < kWallRays; ++index) {
    const double angle = 2 * kPi * (index + 0.25) / kWallRays;
    const Ray ray{end, {std::cos(angle), 0, std::sin(angle)}, kWallReachMetres};
    const Hit hit = view.closest(ray);
    if (!hit || hit.surfaceArea() < kSmallestWallSquareMetres) continue;
    const Mirror wall{planeOf(hit, ray), hit.instance, hit.surface};
    if (wall.plane.normal.y < kGroundCosine && std::ranges::find(walls, wall.id(), &Mirror::id) == walls.end())
      walls.push_back(wall);
  }
  return walls;
}

// Moves a bend along its silhouette to where the way between its two neighbours is shortest.
void slide(std::span<Contact> contacts, const Vec3& from, const Vec3& to) {
  const Vec3 tangent = contacts.front().tangent, first = contacts.front().point, last = contacts.back().point;
  const double before = length(perpendicularPart(from - first, tangent)),
               across = length(perpendicularPart(last - first, tangent)),
               after = length(perpendicularPart(to - last, tangent));
  for (Contact& contact : contacts) {
    const double share =
        (before + length(perpendicularPart(contact.point - first, tangent))) / std::max(before + across + after, 1e-9);
    contact.point = contact.point + tangent * dot(lerp(from, to, share) - contact.point, tangent);
  }
}

bool isInShadow(const Bend& bend) {
  const Vec3 axis = normalized(bend.to - bend.from);
  return std::ranges::any_of(bend.contacts, [&](const Contact& contact) {
    return dot(perpendicularPart(contact.point - bend.from, axis), contact.outwards) > 0;
  });
}

class Reflector {
 public:
  Reflector(const WorldView& view, const LineOfSight& line) : view_(view), line_(line) {}

  // `litShare` is the share of a straight edge's loss that the silhouette takes from a path on its lit side.
  void addGround(const DiffractionPath& path, int pathIndex, const Bands& litShare, bool isLit) {
    if (!hasLookedDown_)
      std::tie(underListener_, underSource_) =
          std::pair(groundUnder(view_, line_.listener), groundUnder(view_, line_.source));
    hasLookedDown_ = true;
    const Mirror *listeners = underListener_ ? &*underListener_ : nullptr,
                 *sources = underSource_ ? &*underSource_ : nullptr;
    if (listeners) add(path, pathIndex, {listeners, nullptr, litShare, isLit});
    if (sources) add(path, pathIndex, {nullptr, sources, litShare, isLit});
    if (listeners && sources) add(path, pathIndex, {listeners, sources, litShare, isLit});
  }

  void addWalls(const DiffractionPath& path) {
    for (const Mirror& wall : wallsRound(view_, line_.listener)) add(path, 0, {&wall, nullptr, {}, false});
    for (const Mirror& wall : wallsRound(view_, line_.source)) add(path, 0, {nullptr, &wall, {}, false});
  }

  // The paths that meet the ground once are shares of the Fresnel zone of its reflection. Each has all that its way
  // gathers from a curved outline, so together they may claim more than the zone has, and are cut down to it. The
  // reflection itself may pass under a boulder or a cart, and keeps what they leave. Call it after the last
  // `addGround`.
  void shareGroundZone() {
    if (groundGain_.sum() == 0) return;
    const Bands share =
        minPerBand(wholeGain_ * groundGain_.map([](float gain) { return 1 / std::max(gain, 1e-20f); }), Bands::all(1));
    for (ReflectedPath& path : found.paths) {
      if (!path.atListener || !path.atSource) path.unfolded.gain = path.unfolded.gain * share;
    }
    const std::optional<Mirror>& ground = underListener_ ? underListener_ : underSource_;
    if (!isSpecularClear(*ground)) return;
    const auto leftIn = [&](int band) {
      return std::max(1 - groundGain_[band] / std::max(ground->gain[band], 1e-6f), 0.0f);
    };
    found.shaded.push_back(
        {distance(line_.listener, ground->plane.mirror(line_.source)), {leftIn(0), leftIn(1), leftIn(2)}});
  }

  ReflectedPaths found;

 private:
  struct Mirroring {
    const Mirror *atListener, *atSource;
    Bands litShare;
    bool isLit;
  };

  // The amplitude that the reflection between an end and a contact keeps.
  Bands reflectionGain(const Mirror& mirror, const Vec3& end, const Contact& contact) const {
    const double endHeight = mirror.plane.signedDistanceTo(end), height = mirror.plane.signedDistanceTo(contact.point);
    if (height <= (!mirror.isGround ? kOwnFaceMetres : -kHandOverMetres)) return {};
    // The ground is a face of the wedge, as at the edge of a cliff.
    if (contact.wedge < 2 && std::abs(dot(contact.tangent, mirror.plane.normal)) < kGroundCosine &&
        height < kLiftMetres)
      return {};
    const Vec3 bounce = lerp(mirror.plane.mirror(end), contact.point,
                             endHeight / std::max(endHeight + std::max(height, kHandOverMetres), 1e-9));
    const Vec3 onPlane = bounce - mirror.plane.normal * mirror.plane.signedDistanceTo(bounce);
    const double metres = distance(end, onPlane);
    // Uneven ground lies before or behind the plane.
    const Ray ray{end, normalized(onPlane - end),
                  !mirror.isGround ? metres + kLiftMetres : 2 * metres + kHandOverMetres};
    const Hit hit = view_.closest(ray);
    if (!hit) return {};
    if (mirror.isGround) {
      if (dot(hit.normalFacing(ray.direction), mirror.plane.normal) < kSameGroundCosine && hit.metres < 0.9 * metres)
        return {};
      // A level silhouette keeps both of its reflections, however low it is.
      const double slope = std::abs(dot(contact.tangent, mirror.plane.normal));
      const double share =
          0.5 + (height + kLiftMetres * (1 - slope)) / std::max(2 * kHandOverMetres * slope, kLiftMetres);
      return specularGainOf(hit) * std::clamp(share, 0.0, 1.0);
    }
    if (hit.instance != mirror.instance || hit.surface != mirror.surface || hit.isOnStep(ray)) return {};
    const Ray onwards =
        Ray::between(onPlane + mirror.plane.normal * kLiftMetres, contact.point + contact.outwards * kLiftMetres);
    return view_.isBlocked(onwards) ? Bands{} : specularGainOf(hit);
  }

  bool isSpecularClear(const Mirror& ground) const {
    const double listenerHeight = ground.plane.signedDistanceTo(line_.listener),
                 sourceHeight = ground.plane.signedDistanceTo(line_.source);
    if (!(listenerHeight > 0 && sourceHeight > 0)) return false;
    const Vec3 bounce =
        lerp(line_.listener, ground.plane.mirror(line_.source), listenerHeight / (listenerHeight + sourceHeight)) +
        ground.plane.normal * kLiftMetres;
    return !view_.isBlocked(Ray::between(line_.listener, bounce)) &&
           !view_.isBlocked(Ray::between(bounce, line_.source));
  }

  void add(const DiffractionPath& path, int pathIndex, const Mirroring& mirroring) {
    const auto& [atListener, atSource, litShare, isLit] = mirroring;
    ReflectedPath reflected{0, pathIndex, path, {}, {}};
    DiffractionPath& unfolded = reflected.unfolded;
    if (atListener) unfolded.listener = (reflected.atListener = atListener->plane)->mirror(path.listener);
    if (atSource) unfolded.source = (reflected.atSource = atSource->plane)->mirror(path.source);
    const auto slideBend = [&](bool isFirst) {
      const std::vector<Bend> bends = unfolded.bends();
      const Bend& bend = isFirst ? bends.front() : bends.back();
      const std::span<Contact> all(unfolded.contacts);
      slide(isFirst ? all.first(bend.contacts.size()) : all.last(bend.contacts.size()), bend.from, bend.to);
      return isInShadow(bend);
    };
    const bool isShadowed = (!atListener || slideBend(true)) & (!atSource || slideBend(false));
    const Mirror& mirror = atListener ? *atListener : *atSource;
    const bool isOnce = !atListener || !atSource;
    if (!isShadowed && (!mirror.isGround || !isOnce)) return;

    Bands kept = Bands::all(1);
    if (atListener) kept = kept * reflectionGain(*atListener, path.listener, unfolded.contacts.front());
    if (atSource && kept.sum() > 0) kept = kept * reflectionGain(*atSource, path.source, unfolded.contacts.back());
    if (kept.sum() == 0) return;
    if (!isShadowed) {
      const double metres = distance(unfolded.listener, unfolded.source);
      const Bands loss = Bands::all(1) - edgeLitGain(line_.wavenumbers, unfolded.metres() - metres);
      found.shaded.push_back({metres, Bands::all(1) - loss * litShare});
      return;
    }
    // A small thing beside the line has the reflection pass on its other side.
    if (isLit && isOnce && isSpecularClear(mirror) && litShare.mid < 0.5f) return;
    if (!mirror.isGround && !isReached(unfolded, atListener != nullptr)) return;
    unfolded.shapeGain = unfolded.shapeGain * kept;
    unfolded.evaluate(line_.wavenumbers);
    if (mirror.isGround && isOnce) {
      groundGain_ = groundGain_ + unfolded.relativeGain();
      wholeGain_ = maxPerBand(wholeGain_, mirror.gain);
    }
    reflected.mirrorId =
        static_cast<uint32_t>(mixBits((atListener ? atListener->id() : 0) + 2 * (atSource ? atSource->id() : 0)));
    found.paths.push_back(std::move(reflected));
  }

  // Whether the bend that has slid is still in sight of the point beyond it.
  bool isReached(const DiffractionPath& unfolded, bool isAtListener) const {
    const std::vector<Bend> bends = unfolded.bends();
    if (bends.size() > 1) return true;
    const Contact& contact = isAtListener ? unfolded.contacts.back() : unfolded.contacts.front();
    return !view_.isBlocked(Ray::between(contact.point + contact.outwards * kLiftMetres,
                                         isAtListener ? unfolded.source : unfolded.listener));
  }

  const WorldView& view_;
  const LineOfSight& line_;
  bool hasLookedDown_ = false;
  std::optional<Mirror> underListener_, underSource_;
  // The sum of the paths that meet the ground once, and what its reflection would have with nothing in the way.
  Bands groundGain_{}, wholeGain_{};
};

}  // namespace

ReflectedPaths reflectPaths(const WorldView& view, const LineOfSight& line, std::span<const DiffractionPath> paths) {
  Reflector reflector(view, line);
  for (size_t index = 0; index < paths.size(); ++index)
    reflector.addGround(paths[index], static_cast<int>(index), Bands::all(index == 0), false);
  reflector.shareGroundZone();
  if (!paths.empty()) reflector.addWalls(paths.front());
  return std::move(reflector.found);
}

ReflectedPaths reflectLitPath(const WorldView& view, const LineOfSight& line, const LitZone& zone) {
  if (!zone.nearest) return {};
  DiffractionPath path{line.listener, line.source, {*zone.nearest}, zone.radiusMetres, {}, {}};
  const Bands loss = Bands::all(1) - zone.gain,
              edgeLoss =
                  Bands::all(1) - edgeLitGain(line.wavenumbers, path.metres() - distance(line.listener, line.source));
  const auto shareOf = [&](int band) { return std::min((loss[band] + 1e-3f) / (edgeLoss[band] + 1e-3f), 1.0f); };
  const Bands litShare{shareOf(0), shareOf(1), shareOf(2)};
  // What a small thing does not take from the line, it does not send round its side either.
  path.shapeGain = litShare;
  Reflector reflector(view, line);
  reflector.addGround(path, 0, litShare, true);
  reflector.shareGroundZone();
  return std::move(reflector.found);
}

}  // namespace earshot::rays
