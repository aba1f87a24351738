// Aims rays through openings and walls, and connects bounces to the end of a query.
#include "propagation/routes/connections.h"

#include "propagation/direct/transmission.h"
#include "propagation/routes/opening_lines.h"
#include "propagation/specular_lobe.h"

namespace earshot::rays {
namespace {

// Rays through an opening: from the bounces before it, and from a source. They are the next space's first generation.
// Both were chosen by hand. More are steadier beyond the opening, and take longer.
constexpr double kAimedRays = 64;
constexpr size_t kAimedFromPoint = 16;
// The few bounces next to a doorway would decide what goes through it. But reverb falls on the wall round a doorway as
// it does on the doorway, so the targets are spread this far over that wall. Chosen by hand. More is steadier, and
// blurs more.
constexpr double kWidenMetres = 2;
// That is done only for an opening under this many square metres, since a larger one is steady as it is, and only after
// this many generations, since the first still differ from place to place. Both were chosen by hand.
constexpr double kLargestWidenedArea = 4;
constexpr int kExactGenerations = 3;
// How readily a bounce is picked whose line to the end misses the opening on the way, against one whose line does not.
// Chosen by hand. Less fails where the opening is badly fitted; more wastes rays on walls.
constexpr double kHiddenBounceOdds = 0.1;
// Most bounces before an opening are of that kind, so one stands for this many. Chosen by hand. More saves arithmetic,
// and is noisier where the opening is badly fitted.
constexpr size_t kHiddenPerLine = 4;
// With more openings on the way, only lines through them all are taken. Any other that gets there is a rare chance,
// which would count for far more than the whole sound. Chosen by hand. Fewer fail where an opening separates nothing.
constexpr size_t kMostDoubtedOpenings = 2;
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
  const Octaves energy =
      arrival.arriving *
      minPerOctave(Octaves::fromLevels(wall->energy), Octaves::all(1) - arrival.part->reflectanceOctaves) * scale;
  const Vec3 point = ray.at(wall->exitMetres + kSealMetres);
  const ChainIndex& chainIndex = arrival.incomingChainIndex;
  const bool isInNext =
      &nextSpace.next == &nextSpace.last || context.view.isBlocked(Ray::between(point, nextSpace.end));
  SpaceParticles& space = isInNext ? nextSpace.next : nextSpace.last;
  space.entering.push_back({{point, ray.direction}, energy, arrival.timing, chainIndex, false});
  // So few rays get through that they give a steadier level as scattered sound.
  if (!chainIndex.isSolved())
    space.bounces.push_back({point, -arrival.normal, ray.direction, {}, energy, {}, chainIndex, chainIndex, {}});
}

// The ray of `sent` ends in the opening or on the wall round it, and goes on from `entry`.
void sendThroughOpening(TraceContext& context, const Particle& sent, const Vec3& entry, const NextSpace& nextSpace) {
  const Opening& opening = *nextSpace.opening;
  const Ray& ray = sent.ray;
  const Octaves energy = sent.energy * context.airFactor(ray.length);
  const Timing timing = sent.timing.after(ray.length);
  if (opening.isShut) {
    const double toDoor = ray.length + Opening::kDoorMetres / dot(ray.direction, opening.forwards);
    if (const Hit hit = context.view.closest({ray.origin, ray.direction, toDoor})) {
      const Vec3 point = justBefore(ray, hit.metres), normal = hit.normalFacing(ray.direction);
      const Bounce arrival{point,
                           normal,
                           reflect(ray.direction, normal),
                           energy,
                           {},
                           {},
                           sent.chainIndex,
                           sent.chainIndex,
                           timing,
                           0,
                           0,
                           &hit.part()};
      if (context.transmits && opening.isOnDoor(point, normal)) transmit(context, arrival, 1, nextSpace);
      return;
    }
  } else if (context.view.isBlocked(ray)) {
    return;
  }
  nextSpace.next.entering.push_back({{entry, ray.direction}, energy, timing, sent.chainIndex, false});
}

}  // namespace

void aimFromPoint(TraceContext& context, const Vec3& point, const NextSpace& nextSpace) {
  const Opening& opening = *nextSpace.opening;
  const double area = opening.area() / kAimedFromPoint;
  for (const auto [across, above] : evenPlaces<kAimedFromPoint>(context.random)) {
    const Ray ray = Ray::between(point, opening.pointAt(across, above));
    const double steradians = area * dot(ray.direction, opening.forwards) / (ray.length * ray.length + area);
    if (!(steradians > 0)) continue;
    const Octaves energy = context.ofStart.applied(Octaves::all(1) * steradians, ray.direction);
    sendThroughOpening(context, {ray, energy, {}, ChainIndex{}}, ray.at(ray.length), nextSpace);
  }
}

void aimFromBounces(TraceContext& context, std::span<const Bounce> bounces, const NextSpace& nextSpace) {
  struct Candidate {
    const Bounce* bounce;
    const Targets* targets;
    Lines lines;
  };
  const Opening& opening = *nextSpace.opening;
  const double area = opening.area();
  const auto places = evenPlaces<kTargetGroups * kLanes>(context.random);
  const bool isWidened = !opening.isShut && area < kLargestWidenedArea;
  const Targets exact(opening, opening, places);
  const Targets wide(opening, isWidened ? widened(context.view, opening, kWidenMetres) : FacingRectangle(opening),
                     places);
  const Vec3 axis = normalized(nextSpace.goal - opening.centre);
  std::vector<Candidate> candidates;
  candidates.reserve(bounces.size());
  // The specular rays that go through unaided, and how far they have to go.
  std::vector<std::pair<const Bounce*, double>> nearHits;
  for (const Bounce& it : bounces) {
    const Vec3 toCentre = opening.centre - it.point;
    // A wall in the opening's plane cannot see it.
    const double depth = dot(toCentre, opening.forwards), squared = dot(toCentre, toCentre);
    if (!it.part || depth <= kInPlaneMetres) continue;
    const bool isExact = !isWidened || it.generation < kExactGenerations;
    const bool isNear = isExact && area * depth > kNearSteradians * squared * std::sqrt(squared);
    if (const auto metres = isNear ? opening.metresAlong({it.point, it.specularDirection}) : std::nullopt)
      nearHits.emplace_back(&it, *metres);
    const Targets& targets = isExact ? exact : wide;
    candidates.push_back({&it, &targets, linesFrom(it, targets, candidates.size() % kTargetGroups, !isNear, axis)});
  }

  const size_t lineCount = candidates.size() * kLanes;
  const auto importanceOf = [&](size_t index) {
    if (index < lineCount) return candidates[index / kLanes].lines.importance[index % kLanes];
    const Bounce& it = *nearHits[index - lineCount].first;
    return weightOf(it.specular) * goalBias(static_cast<float>(dot(it.specularDirection, axis)));
  };
  for (const auto& [index, times, expected] :
       context.resampler.pick(lineCount + nearHits.size(), kAimedRays * context.rayShare, importanceOf)) {
    const float scale = 1 / std::min(expected, 1.f);
    if (index >= lineCount) {
      const auto [bounce, metres] = nearHits[index - lineCount];
      const Ray ray{bounce->point, bounce->specularDirection, metres};
      sendThroughOpening(context, {ray, bounce->specular * scale, bounce->timing, bounce->chainIndex}, ray.at(metres),
                         nextSpace);
      continue;
    }
    const auto& [bounce, targets, lines] = candidates[index / kLanes];
    const auto [across, above] = places[index % places.size()];
    const Octaves specular = bounce->specular * lines.specular[index % kLanes];
    const Octaves energy = bounce->scattered * lines.scattered[index % kLanes] + specular;
    const bool isSpecular = context.random.next() * weightOf(energy) < weightOf(specular);
    const Particle sent{Ray::between(bounce->point, targets->rectangle.pointAt(across, above)), energy * scale,
                        bounce->timing, isSpecular ? bounce->chainIndex : ChainIndex::none()};
    sendThroughOpening(context, sent, opening.pointAt(across, above), nextSpace);
  }
}

void transmitThroughWalls(TraceContext& context, std::span<const Bounce> bounces, double rays,
                          const NextSpace& nextSpace) {
  const Part* last = nullptr;
  Octaves transmitted;
  const auto likelyEnergy = [&](const Bounce& it) {
    const Vec3 line = nextSpace.end - it.point;
    if (!it.part || dot(line, it.normal) >= 0 ||
        (nextSpace.opening && nextSpace.opening->isOnDoor(it.point, it.normal)))
      return 0.0;
    if (std::exchange(last, it.part) != it.part)
      transmitted = Octaves::from(massLawTransmission(it.part->massPerMetre * it.part->sheetMetres));
    return weightOf(it.arriving * transmitted) / (length(line) + kNearWallMetres);
  };
  context.resampler.pickOnce(bounces, rays, likelyEnergy,
                             [&](const Bounce& it, double scale) { transmit(context, it, scale, nextSpace); });
}

Octaves connectToEnd(TraceContext& context, std::span<const Bounce> bounces, const Connection& connection) {
  struct Line {
    const Bounce* from;
    // Per square metre at the end, were nothing in the way.
    Octaves energy;
    float importance;
  };
  std::vector<Line> lines;
  lines.reserve(bounces.size());
  const bool isFar = connection.openings.size() > kMostDoubtedOpenings;
  const size_t testedCount = isFar ? connection.openings.size() : std::min<size_t>(connection.openings.size(), 1);
  auto hidden = static_cast<size_t>(context.random.next() * kHiddenPerLine);
  for (const Bounce& it : bounces) {
    const Vec3 line = connection.end - it.point;
    const auto isMissed = [&](const Opening& opening) { return !opening.metresAlong({it.point, line, 1}); };
    const bool isLikelyHidden = std::ranges::any_of(connection.openings.first(testedCount), isMissed);
    if (isLikelyHidden && (isFar || ++hidden % kHiddenPerLine != 0)) continue;
    const double height = dot(line, it.normal);
    if (height <= 0) continue;
    const double lift = std::max(kMinHeightMetres - height, 0.0);
    const Vec3 lifted = line + it.normal * lift;
    const double perMetre = 1 / length(lifted), cosine = (height + lift) * perMetre;
    const double lobe =
        !it.chainIndex.isSolved() * specularLobe(static_cast<float>(dot(it.specularDirection, lifted) * perMetre),
                                                 static_cast<float>(dot(it.specularDirection, it.normal)),
                                                 static_cast<float>(cosine), static_cast<float>(perMetre));
    const double projected = cosine * perMetre * perMetre * (isLikelyHidden ? kHiddenPerLine : 1);
    const Octaves energy =
        context.ofEnd.applied((it.scattered * (1 / kPi) + it.specular * lobe) * projected, lifted * -perMetre);
    const float importance = weightOf(energy) * static_cast<float>(isLikelyHidden ? kHiddenBounceOdds : 1);
    // In the open, the strongest bounces are round the start, and often hidden.
    lines.push_back({&it, energy, connection.isInTheOpen ? std::sqrt(importance) : importance});
  }
  Octaves sum;
  const auto importanceOf = [](const Line& it) { return it.importance; };
  context.resampler.pickOnce(lines, connection.rays, importanceOf, [&](const Line& it, double scale) {
    const Ray ray = Ray::between(it.from->point, connection.end);
    if (context.view.isBlocked(ray)) return;
    const Octaves energy = it.energy * context.airFactor(ray.length) * scale;
    sum = sum + energy;
    if (connection.arrivals)
      connection.arrivals->push_back({{it.from->timing.after(ray.length), energy}, -ray.direction});
  });
  return sum;
}

}  // namespace earshot::rays
