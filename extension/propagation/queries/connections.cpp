#include "propagation/queries/connections.h"

#include "propagation/direct/transmission.h"
#include "propagation/queries/mirror_lobe.h"

namespace earshot::rays {
namespace {

// Rays through an opening: from the bounces before it, and from a source. They are the next space's first generation.
constexpr double kAimedRays = 110;
constexpr int kAimedFromPoint = 24;
// Those are picked from this many lines, from bounces to points of the opening, which cast no ray.
constexpr double kCandidateLines = 520;
// A ray that heads straight for the next goal is picked about eight times as readily as one across its way.
constexpr double kOnwardBias = 0.2, kOnwardCore = 0.03;
// How readily a bounce is picked whose line to the end misses the opening on the way. Less fails where the opening is
// badly fitted.
constexpr double kSightOdds = 0.1;
// Where an opening fills this much of a bounce's view, about a lobe, mirrored rays meet it unaided. A lobe there would
// take in the darkness of the opening itself.
constexpr double kNearSteradians = 0.4;
// Twice the depth of an opening in its wall.
constexpr double kInPlaneMetres = 0.02;
// A bounce stands for a patch of wall, so a point counts as at least this far above it. Less is noisier by a wall.
constexpr double kLeastHeightMetres = 0.35;
// Thicker walls pass nothing. Within the second distance of the end, all parts of a wall matter about alike.
constexpr double kThickestWallMetres = 6, kNearWallMetres = 4;

void transmit(TraceContext& context, const Bounce& arrival, double scale, const Onward& onward) {
  const Ray ray{arrival.point, arrival.incoming(), kThickestWallMetres};
  const auto wall = firstWall(context.view, ray);
  if (!wall) return;
  const Bands energy = arrival.arriving * smaller(wall->energy, Bands::all(1) - arrival.part->reflectance) * scale;
  const Vec3 point = ray.at(wall->exitMetres + kSealMetres);
  const Image& image = arrival.incomingImage;
  const bool isInNext = &onward.next == &onward.last || context.view.isBlocked(Ray::between(point, onward.end));
  Population& space = isInNext ? onward.next : onward.last;
  space.entering.push_back({{point, ray.direction}, energy, image, false});
  // So few are steadier as scattered sound.
  if (!image.isSolved()) space.bounces.push_back({point, -arrival.normal, ray.direction, {}, energy, {}, image, image});
}

// `ray` ends in the opening.
void carry(TraceContext& context, const Ray& ray, const Bands& sent, const Image& image, const Onward& onward) {
  const Opening& opening = *onward.opening;
  const Bands energy = sent * context.leftByAir(ray.length);
  if (opening.isShut) {
    const double toLeaf = ray.length + Opening::kLeafMetres / dot(ray.direction, opening.forwards);
    if (const Hit hit = context.view.closest({ray.origin, ray.direction, toLeaf})) {
      const Vec3 point = justBefore(ray, hit.metres), normal = hit.normalFacing(ray.direction);
      const Bounce arrival{point, normal,     mirrored(ray.direction, normal), energy, {}, {}, image, image,
                           0,     &hit.part()};
      if (opening.isOnLeaf(point, normal)) transmit(context, arrival, 1, onward);
      return;
    }
  } else if (context.view.isBlocked(ray)) {
    return;
  }
  onward.next.entering.push_back({{ray.at(ray.length), ray.direction}, energy, image, false});
}

// Points spread evenly over an opening, by the R2 sequence (Roberts).
class Targets {
 public:
  Targets(const Opening& opening, Random& random) : opening_(opening), across_(random.next()), above_(random.next()) {}

  Vec3 next() {
    across_ += 0.7548776662466927;
    above_ += 0.5698402909980532;
    across_ -= static_cast<int>(across_);
    above_ -= static_cast<int>(above_);
    return opening_.pointAt(2 * across_ - 1, 2 * above_ - 1);
  }

 private:
  const Opening& opening_;
  double across_, above_;
};

}  // namespace

void aimFromPoint(TraceContext& context, const Vec3& point, const Onward& onward) {
  const Opening& opening = *onward.opening;
  Targets targets(opening, context.random);
  const double area = opening.area() / kAimedFromPoint;
  for (int index = 0; index < kAimedFromPoint; ++index) {
    const Ray ray = Ray::between(point, targets.next());
    const double steradians = area * dot(ray.direction, opening.forwards) / (ray.length * ray.length + area);
    if (steradians > 0) carry(context, ray, Bands::all(1) * steradians, Image{}, onward);
  }
}

void aimFromBounces(TraceContext& context, std::span<const Bounce> bounces, const Onward& onward) {
  struct Aim {
    const Bounce* bounce;
    Ray ray;
    // The shares of its two energies that go through.
    float scattered, mirrored;
  };
  const Opening& opening = *onward.opening;
  const double area = opening.area();
  std::vector<Aim> aims;
  aims.reserve(2 * static_cast<size_t>(kCandidateLines));
  Targets targets(opening, context.random);
  const auto likelyPassed = [&](size_t index) {
    const Bounce& it = bounces[index];
    const Vec3 line = opening.centre - it.point;
    // A wall in the opening's plane cannot see it.
    const double depth = dot(line, opening.forwards), squared = dot(line, line) + area;
    const bool isBefore = (it.part != nullptr) & (depth > kInPlaneMetres);
    return isBefore * weightOf(it.scattered + it.mirrored) / squared;
  };
  for (const auto& [index, times, due] : context.resampler.pick(bounces.size(), kCandidateLines, likelyPassed)) {
    const Bounce& it = bounces[index];
    const float share = 1 / (due < 1 ? due : static_cast<float>(times));
    const Vec3 toCentre = opening.centre - it.point;
    const double squared = dot(toCentre, toCentre);
    const bool isNear = area * dot(toCentre, opening.forwards) > kNearSteradians * squared * std::sqrt(squared);
    if (const auto metres = isNear ? opening.metresAlong({it.point, it.onwards}) : std::nullopt)
      aims.push_back({&it, {it.point, it.onwards, *metres}, 0, 1 / std::min(due, 1.f)});
    for (int time = 0; time < times; ++time) {
      const Vec3 line = targets.next() - it.point;
      if (dot(line, it.normal) <= 0) continue;
      const double metres = length(line), perMetre = 1 / metres;
      const Vec3 direction = line * perMetre;
      const auto cosine = static_cast<float>(dot(direction, it.normal));
      // At most half of what a bounce scatters goes to one point, however near that is.
      const auto projected = static_cast<float>(
          std::min(share * area * cosine * dot(direction, opening.forwards) * perMetre * perMetre, kPi / 2));
      aims.push_back({&it,
                      {it.point, direction, metres},
                      projected * std::numbers::inv_pi_v<float>,
                      isNear ? 0 : projected * mirrorLobe(it, direction, cosine, static_cast<float>(perMetre))});
    }
  }

  const Vec3 axis = unit(onward.goal - opening.centre);
  const auto energyOf = [](const Aim& it) {
    return it.bounce->scattered * it.scattered + it.bounce->mirrored * it.mirrored;
  };
  const auto importance = [&](const Aim& it) {
    return weightOf(energyOf(it)) * (1 + kOnwardBias / (1 + kOnwardCore - dot(it.ray.direction, axis)));
  };
  context.resampler.pickOnce(aims, kAimedRays, importance, [&](const Aim& it, double scale) {
    const Bands energy = energyOf(it);
    const bool isMirrored = context.random.next() * weightOf(energy) < weightOf(it.bounce->mirrored) * it.mirrored;
    carry(context, it.ray, energy * scale, isMirrored ? it.bounce->image : Image::none(), onward);
  });
}

void passWalls(TraceContext& context, std::span<const Bounce> bounces, double rays, const Onward& onward) {
  const Part* last = nullptr;
  Bands through;
  const auto likelyPassed = [&](const Bounce& it) {
    const Vec3 line = onward.end - it.point;
    if (!it.part || dot(line, it.normal) >= 0 || (onward.opening && onward.opening->isOnLeaf(it.point, it.normal)))
      return 0.0;
    if (std::exchange(last, it.part) != it.part) through = energyThrough(it.part->massPerMetre * it.part->sheetMetres);
    return weightOf(it.arriving * through) / (length(line) + kNearWallMetres);
  };
  context.resampler.pickOnce(bounces, rays, likelyPassed,
                             [&](const Bounce& it, double scale) { transmit(context, it, scale, onward); });
}

Bands join(TraceContext& context, std::span<const Bounce> bounces, const Joining& joining) {
  struct Line {
    const Vec3* from;
    // Per square metre at the end, were nothing in the way.
    Bands energy;
    float likely;
  };
  std::vector<Line> lines;
  lines.reserve(bounces.size());
  for (const Bounce& it : bounces) {
    const Vec3 line = joining.end - it.point;
    const bool isLikelyHidden = joining.opening && !joining.opening->metresAlong({it.point, line, 1});
    const double height = dot(line, it.normal);
    if (height <= 0) continue;
    const double lift = std::max(kLeastHeightMetres - height, 0.0);
    const Vec3 lifted = line + it.normal * lift;
    const double perMetre = 1 / length(lifted), cosine = (height + lift) * perMetre;
    const double lobe = !it.image.isSolved() *
                        mirrorLobe(it, lifted * perMetre, static_cast<float>(cosine), static_cast<float>(perMetre));
    const double projected = cosine * perMetre * perMetre;
    const Bands energy = (it.scattered * (1 / kPi) + it.mirrored * lobe) * projected;
    const float likely = weightOf(energy) * static_cast<float>(isLikelyHidden ? kSightOdds : 1);
    // In the open, the strongest bounces are round the start, and often hidden.
    lines.push_back({&it.point, energy, joining.isInTheOpen ? std::sqrt(likely) : likely});
  }
  Bands sum;
  const auto likelyOf = [](const Line& it) { return it.likely; };
  context.resampler.pickOnce(lines, joining.rays, likelyOf, [&](const Line& it, double scale) {
    const Ray ray = Ray::between(*it.from, joining.end);
    if (!context.view.isBlocked(ray)) sum = sum + it.energy * context.leftByAir(ray.length) * scale;
  });
  return sum;
}

}  // namespace earshot::rays
