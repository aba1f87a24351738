// Aims rays through openings and walls, and connects bounces to the end of a query.
#include "propagation/queries/connections.h"

#include "propagation/direct/transmission.h"
#include "propagation/queries/specular_lobe.h"

namespace earshot::rays {
namespace {

// Rays through an opening: from the bounces before it, and from a source. They are the next space's first generation.
// Both were chosen by hand. More are steadier beyond the opening, and take longer.
constexpr double kAimedRays = 110;
constexpr int kAimedFromPoint = 24;
// Those are picked from this many lines, from bounces to points of the opening, which cast no ray. Chosen by hand. More
// pick better rays, at some arithmetic each.
constexpr double kCandidateLines = 520;
// A ray that heads straight for the next goal is picked about eight times as readily as one across its way. Both were
// chosen by hand. A stronger bias finds a second doorway better, and leaves the other rays with uneven weights.
constexpr double kGoalBias = 0.2, kGoalCore = 0.03;
// How readily a bounce is picked whose line to the end misses the opening on the way, against one whose line does not.
// Chosen by hand. Less fails where the opening is badly fitted; more wastes rays on walls.
constexpr double kHiddenBounceOdds = 0.1;
// Where an opening fills this much of a bounce's view, about one lobe, specular rays hit it unaided. A lobe there would
// average in the opening itself, which sends nothing back. Chosen by hand. Less is noisier.
constexpr double kNearSteradians = 0.4;
// A bounce this near an opening's plane cannot see it. It is twice the depth at which an opening lies in its wall.
constexpr double kInPlaneMetres = 0.02;
// A bounce stands for a patch of wall, so a point counts as at least this far above it. Chosen by hand. Less is noisier
// beside a wall; more blurs the level there.
constexpr double kMinHeightMetres = 0.35;
// Thicker walls transmit nothing. Within the second distance of the end, all parts of a wall are picked about alike.
// Both were chosen by hand. More of the first makes rays through walls dearer; less of the second spends them all on
// the nearest patch.
constexpr double kThickestWallMetres = 6, kNearWallMetres = 4;

void transmit(TraceContext& context, const Bounce& arrival, double scale, const NextSpace& nextSpace) {
  const Ray ray{arrival.point, arrival.incoming(), kThickestWallMetres};
  const auto wall = firstWall(context.view, ray);
  if (!wall) return;
  const Bands energy = arrival.arriving * minPerBand(wall->energy, Bands::all(1) - arrival.part->reflectance) * scale;
  const Vec3 point = ray.at(wall->exitMetres + kSealMetres);
  const ChainIndex& chainIndex = arrival.incomingChainIndex;
  const bool isInNext =
      &nextSpace.next == &nextSpace.last || context.view.isBlocked(Ray::between(point, nextSpace.end));
  SpaceParticles& space = isInNext ? nextSpace.next : nextSpace.last;
  space.entering.push_back({{point, ray.direction}, energy, chainIndex, false});
  // So few rays get through that they give a steadier level as scattered sound.
  if (!chainIndex.isSolved())
    space.bounces.push_back({point, -arrival.normal, ray.direction, {}, energy, {}, chainIndex, chainIndex});
}

// `ray` ends in the opening.
void sendThroughOpening(TraceContext& context, const Ray& ray, const Bands& sent, const ChainIndex& chainIndex,
                        const NextSpace& nextSpace) {
  const Opening& opening = *nextSpace.opening;
  const Bands energy = sent * context.airFactor(ray.length);
  if (opening.isShut) {
    const double toDoor = ray.length + Opening::kDoorMetres / dot(ray.direction, opening.forwards);
    if (const Hit hit = context.view.closest({ray.origin, ray.direction, toDoor})) {
      const Vec3 point = justBefore(ray, hit.metres), normal = hit.normalFacing(ray.direction);
      const Bounce arrival{point, normal,     reflect(ray.direction, normal), energy, {}, {}, chainIndex, chainIndex,
                           0,     &hit.part()};
      if (opening.isOnDoor(point, normal)) transmit(context, arrival, 1, nextSpace);
      return;
    }
  } else if (context.view.isBlocked(ray)) {
    return;
  }
  nextSpace.next.entering.push_back({{ray.at(ray.length), ray.direction}, energy, chainIndex, false});
}

// Points spread evenly over an opening, by the R2 sequence (Roberts).
class OpeningSampler {
 public:
  OpeningSampler(const Opening& opening, Random& random)
      : opening_(opening), across_(random.next()), above_(random.next()) {}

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

void aimFromPoint(TraceContext& context, const Vec3& point, const NextSpace& nextSpace) {
  const Opening& opening = *nextSpace.opening;
  OpeningSampler targets(opening, context.random);
  const double area = opening.area() / kAimedFromPoint;
  for (int index = 0; index < kAimedFromPoint; ++index) {
    const Ray ray = Ray::between(point, targets.next());
    const double steradians = area * dot(ray.direction, opening.forwards) / (ray.length * ray.length + area);
    if (steradians > 0) sendThroughOpening(context, ray, Bands::all(1) * steradians, ChainIndex{}, nextSpace);
  }
}

void aimFromBounces(TraceContext& context, std::span<const Bounce> bounces, const NextSpace& nextSpace) {
  struct Candidate {
    const Bounce* bounce;
    Ray ray;
    // The shares of its scattered and its specular energy that go through.
    float scattered, specular;
  };
  const Opening& opening = *nextSpace.opening;
  const double area = opening.area();
  std::vector<Candidate> candidates;
  candidates.reserve(2 * static_cast<size_t>(kCandidateLines));
  OpeningSampler targets(opening, context.random);
  const auto likelyEnergy = [&](size_t index) {
    const Bounce& it = bounces[index];
    const Vec3 line = opening.centre - it.point;
    // A wall in the opening's plane cannot see it.
    const double depth = dot(line, opening.forwards), squared = dot(line, line) + area;
    const bool isBefore = (it.part != nullptr) & (depth > kInPlaneMetres);
    return isBefore * weightOf(it.scattered + it.specular) / squared;
  };
  for (const auto& [index, times, expected] : context.resampler.pick(bounces.size(), kCandidateLines, likelyEnergy)) {
    const Bounce& it = bounces[index];
    const float share = 1 / (expected < 1 ? expected : static_cast<float>(times));
    const Vec3 toCentre = opening.centre - it.point;
    const double squared = dot(toCentre, toCentre);
    const bool isNear = area * dot(toCentre, opening.forwards) > kNearSteradians * squared * std::sqrt(squared);
    if (const auto metres = isNear ? opening.metresAlong({it.point, it.specularDirection}) : std::nullopt)
      candidates.push_back({&it, {it.point, it.specularDirection, *metres}, 0, 1 / std::min(expected, 1.f)});
    for (int time = 0; time < times; ++time) {
      const Vec3 line = targets.next() - it.point;
      if (dot(line, it.normal) <= 0) continue;
      const double metres = length(line), perMetre = 1 / metres;
      const Vec3 direction = line * perMetre;
      const auto cosine = static_cast<float>(dot(direction, it.normal));
      // At most half of what a bounce scatters goes to one point, however near that is.
      const auto projected = static_cast<float>(
          std::min(share * area * cosine * dot(direction, opening.forwards) * perMetre * perMetre, kPi / 2));
      candidates.push_back(
          {&it,
           {it.point, direction, metres},
           projected * std::numbers::inv_pi_v<float>,
           isNear ? 0 : projected * specularLobe(it, direction, cosine, static_cast<float>(perMetre))});
    }
  }

  const Vec3 axis = normalized(nextSpace.goal - opening.centre);
  const auto energyOf = [](const Candidate& it) {
    return it.bounce->scattered * it.scattered + it.bounce->specular * it.specular;
  };
  const auto importance = [&](const Candidate& it) {
    return weightOf(energyOf(it)) * (1 + kGoalBias / (1 + kGoalCore - dot(it.ray.direction, axis)));
  };
  context.resampler.pickOnce(candidates, kAimedRays, importance, [&](const Candidate& it, double scale) {
    const Bands energy = energyOf(it);
    const bool isSpecular = context.random.next() * weightOf(energy) < weightOf(it.bounce->specular) * it.specular;
    sendThroughOpening(context, it.ray, energy * scale, isSpecular ? it.bounce->chainIndex : ChainIndex::none(),
                       nextSpace);
  });
}

void transmitThroughWalls(TraceContext& context, std::span<const Bounce> bounces, double rays,
                          const NextSpace& nextSpace) {
  const Part* last = nullptr;
  Bands transmitted;
  const auto likelyEnergy = [&](const Bounce& it) {
    const Vec3 line = nextSpace.end - it.point;
    if (!it.part || dot(line, it.normal) >= 0 ||
        (nextSpace.opening && nextSpace.opening->isOnDoor(it.point, it.normal)))
      return 0.0;
    if (std::exchange(last, it.part) != it.part)
      transmitted = massLawTransmission(it.part->massPerMetre * it.part->sheetMetres);
    return weightOf(it.arriving * transmitted) / (length(line) + kNearWallMetres);
  };
  context.resampler.pickOnce(bounces, rays, likelyEnergy,
                             [&](const Bounce& it, double scale) { transmit(context, it, scale, nextSpace); });
}

Bands connectToEnd(TraceContext& context, std::span<const Bounce> bounces, const Connection& connection) {
  struct Line {
    const Vec3* from;
    // Per square metre at the end, were nothing in the way.
    Bands energy;
    float importance;
  };
  std::vector<Line> lines;
  lines.reserve(bounces.size());
  for (const Bounce& it : bounces) {
    const Vec3 line = connection.end - it.point;
    const bool isLikelyHidden = connection.opening && !connection.opening->metresAlong({it.point, line, 1});
    const double height = dot(line, it.normal);
    if (height <= 0) continue;
    const double lift = std::max(kMinHeightMetres - height, 0.0);
    const Vec3 lifted = line + it.normal * lift;
    const double perMetre = 1 / length(lifted), cosine = (height + lift) * perMetre;
    const double lobe = !it.chainIndex.isSolved() *
                        specularLobe(it, lifted * perMetre, static_cast<float>(cosine), static_cast<float>(perMetre));
    const double projected = cosine * perMetre * perMetre;
    const Bands energy = (it.scattered * (1 / kPi) + it.specular * lobe) * projected;
    const float importance = weightOf(energy) * static_cast<float>(isLikelyHidden ? kHiddenBounceOdds : 1);
    // In the open, the strongest bounces are round the start, and often hidden.
    lines.push_back({&it.point, energy, connection.isInTheOpen ? std::sqrt(importance) : importance});
  }
  Bands sum;
  const auto importanceOf = [](const Line& it) { return it.importance; };
  context.resampler.pickOnce(lines, connection.rays, importanceOf, [&](const Line& it, double scale) {
    const Ray ray = Ray::between(*it.from, connection.end);
    if (!context.view.isBlocked(ray)) sum = sum + it.energy * context.airFactor(ray.length) * scale;
  });
  return sum;
}

}  // namespace earshot::rays
