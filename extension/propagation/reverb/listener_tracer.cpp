#include "propagation/reverb/listener_tracer.h"

#include <bit>

#include "layouts.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

namespace Query = layout::TraceQuery;

constexpr double kThickestWallMetres = 8;
// Finding a wall's far side costs about as much as this many segments.
constexpr size_t kCastsPerWall = 3;
// Below this share of the listener's energy, nothing is sent through walls.
constexpr float kFaintestThroughWalls = 1e-11f;

// Most of the energy is in the first bounces and most of the cost in the last, so at each of these levels half
// of the rays end, and the others count double.
constexpr float kThinningLevels[] = {0.2f, 0.01f};

// Against the mean of its age, a ray under the first is ended by lot, and one of twice the second is split.
constexpr float kWeakStrength = 0.25f, kStrengthOfPart = 1.25f;
constexpr int kMostParts = 4;
constexpr float kLeastShare = 1.f / 64;

// Keeps sums out of the denormals.
Bands withoutTraces(const Bands& values) {
  return values.map([](float value) { return value > 1e-10f ? value : 0; });
}

}  // namespace

Tracer::Tracer(const World& world, std::span<const double> query, RayBatch& batch)
    : view_{world},
      query_(query),
      air_(Bands::read(&query[Query::airPerMetre])),
      random_(static_cast<uint64_t>(query[Query::seed])),
      batch_(batch),
      maxPathMetres_(static_cast<float>(query[Query::maxPathMetres])),
      energyFloor_(static_cast<float>(query[Query::energyFloor])),
      maxBounces_(query[Query::maxBounces] >= kMaxOrder
                      ? static_cast<int>(std::min<double>(query[Query::maxBounces], kMaxBounces))
                      : kMaxBounces),
      firstLuck_(random_.next()) {
  arrivals_.reserve((kMaxOrder + 1) * fanRays() + static_cast<size_t>(query[Query::segments]) / 2);
}

size_t Tracer::fanRays() const {
  return std::bit_ceil(static_cast<unsigned>(std::clamp(query_[Query::fanRays], 1.0, 65536.0)));
}

const Vec3& Tracer::addDeparture() {
  const size_t count = batch_.departures.size(), rays = fanRays();
  if (count % rays == 0) rotation_ = random_.rotation();
  // In bit-reversed order, any first part of a fan is spread over the whole sphere.
  int index = 0;
  for (size_t bit = 1; bit < rays; bit *= 2) index = 2 * index + (count & bit ? 1 : 0);
  return batch_.departures.emplace_back(rotation_.turn(fanDirection(index, static_cast<int>(rays))));
}

void Tracer::traceFans() {
  WeightWindow window;
  size_t count = 0, longCount = 0;
  // The inside of a solid is no room: whoever is buried hears only what passes through it.
  const bool isInSolid = isBuried(view_.world, batch_.origin);
  for (; count < fanRays() || (!isInSolid && isWithin(query_[Query::segments])); ++count) {
    const bool isLong = count == 0 || isWithin(query_[Query::segments]);
    longCount += isLong;
    notesChains_ = count < fanRays();
    const Walker walker{
        {batch_.origin, addDeparture()}, {Bands::all(1), 0, static_cast<int32_t>(count)}, {}, 0, !isInSolid};
    if (isInSolid) {
      arrivals_.push_back({walker, Bands::all(1), Bands::all(1)});
    } else {
      follow(walker, isLong ? maxBounces_ : kMaxOrder, isLong ? &window : nullptr);
    }
  }
  notesChains_ = false;
  share(4 * kPi / static_cast<double>(count), 4 * kPi / static_cast<double>(longCount));
}

void Tracer::traceThroughWalls(double segments) {
  const std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
  Bands total;
  for (const Arrival& arrival : arrivals) total = total + arrival.likelyEnergy;
  if (segments <= 0 || total.largest() < kFaintestThroughWalls) return;
  const Bands perBand = total.map([](float energy) { return energy > 1e-25f ? 1 / energy : 0; });
  std::vector<double> running;
  running.reserve(arrivals.size());
  double sum = 0;
  for (const Arrival& arrival : arrivals) running.push_back(sum += (arrival.likelyEnergy * perBand).sum());

  const double budget = static_cast<double>(batch_.castCount) + segments;
  size_t count = 0;
  for (double pick = random_.next(); isWithin(budget); pick = fraction(pick + kGoldenShare), ++count) {
    const Arrival& arrival = arrivals[std::ranges::upper_bound(running, pick * sum) - running.begin()];
    Walker walker = arrival.walker;
    batch_.castCount += kCastsPerWall;
    const std::optional<Wall> wall = firstWall(view_, {walker.ray.origin, walker.ray.direction, kThickestWallMetres});
    if (!wall) continue;
    walker.ray.origin = walker.ray.at(wall->exitMetres + kSealMetres);
    walker.passage.metres += static_cast<float>(wall->exitMetres);
    walker.passage.energy = walker.passage.energy * smaller(wall->energy, arrival.mostPassed) *
                            (sum / (arrival.likelyEnergy * perBand).sum());
    follow(walker, maxBounces_, nullptr);
  }
  share(1.0 / static_cast<double>(count), 1.0 / static_cast<double>(count));
}

void Tracer::follow(const Walker& walker, int lastOrder, WeightWindow* window) {
  const Fate fate{static_cast<int>(followed_ % 3), fraction(firstLuck_ + kGoldenShare * static_cast<double>(followed_)),
                  lastOrder, window};
  ++followed_;
  if (window) window->startRay();
  for (branches_.push_back({walker, walker.passage.energy, {}}); !branches_.empty();) {
    Branch branch = branches_.back();
    branches_.pop_back();
    while (advance(branch, fate)) {
    }
  }
}

// Bands scatter differently, so each ray follows one band's odds and is weighted for all three by the
// balance heuristic (Veach), which keeps every weight under 3.
bool Tracer::advance(Branch& branch, const Fate& fate) {
  Walker& walker = branch.walker;
  if (const Hit& last = branch.last) {
    const Part& part = last.part();
    walker.lastScattered = random_.next() < part.scattering[fate.guide];
    walker.isChain &= !walker.lastScattered && walker.order <= kMaxOrder;
    branch.odds = branch.odds * (walker.lastScattered ? part.scattering : Bands::all(1) - part.scattering);
    branch.odds = withoutTraces(branch.odds * (3 / branch.odds.sum()));
    branch.left = withoutTraces(branch.left * part.reflectance);
    // Air is paid for when a ray is gathered. This only has to tell when to stop, and errs on the long side.
    branch.leftByAir =
        withoutTraces(branch.leftByAir * (air_ * last.metres).map([](float nepers) { return 1 / (1 + nepers); }));
    const Vec3 normal = last.normalFacing(walker.ray.direction);
    walker.ray.direction = walker.lastScattered ? random_.scattered(normal) : mirrored(walker.ray.direction, normal);
  }
  const float audible = (branch.left * branch.odds * branch.leftByAir).largest();
  if (audible < energyFloor_) return false;
  int& thinnings = branch.thinnings;
  if (walker.order > kMaxOrder && thinnings < std::ssize(kThinningLevels) && audible < kThinningLevels[thinnings]) {
    if (fate.luck * (2 << thinnings++) >= 1) return false;
  }
  walker.passage.energy = branch.start * branch.left * branch.odds * (branch.share * (1 << thinnings));

  branch.last = view_.closest(walker.ray);
  ++batch_.castCount;
  arrive(walker, branch.last, audible);
  if (!branch.last || walker.order > fate.lastOrder || walker.passage.metres > maxPathMetres_) return false;
  return !fate.window || balance(branch, *fate.window);
}

bool Tracer::balance(Branch& branch, WeightWindow& window) {
  const int firstAge = branch.age;
  for (; branch.age < WeightWindow::kAges && WeightWindow::metresAt(branch.age) < branch.walker.passage.metres;
       ++branch.age)
    window.note(branch.age, branch.left * (branch.share * (1 << branch.thinnings)));
  if (branch.age == firstAge || branch.walker.order <= kMaxOrder) return true;
  const float strength = window.strengthOf(
      branch.age - 1, branch.left * smaller(branch.odds, Bands::all(1)) * branch.share, branch.leftByAir);
  if (strength < kWeakStrength) {
    branch.share *= 2;
    return random_.next() < 0.5;
  }
  const int parts =
      branch.share > kLeastShare ? std::clamp(static_cast<int>(strength / kStrengthOfPart), 1, kMostParts) : 1;
  branch.share /= static_cast<float>(parts);
  branches_.insert(branches_.end(), parts - 1, branch);
  return true;
}

void Tracer::arrive(Walker& walker, const Hit& hit, float audible) {
  noteSegment(walker, hit.metres);
  if (!hit) return;
  walker.isChain = walker.isChain && !hit.isOnStep(walker.ray);
  walker.ray.origin = justBefore(walker.ray, hit.metres);
  walker.passage.metres += static_cast<float>(hit.metres);
  noteArrival(walker, hit.part(), audible);
  if (++walker.order <= kMaxOrder && walker.passage.metres <= maxPathMetres_) noteEarlyBounce(walker, hit);
}

bool Tracer::isMirror(const Hit& hit) const {
  return hit.instance->mesh->surfaces[hit.surface].area >= query_[Query::smallestMirrorArea];
}

// Few arrivals are ever followed, so faint ones are kept by lot, and stand for the rest.
void Tracer::noteArrival(const Walker& walker, const Part& part, float audible) {
  const float chance = std::min(1.f, walker.order <= kMaxOrder ? 1 : audible / 2);
  if (chance < 1 && random_.next() >= chance) return;
  const Bands energy = walker.passage.energy * (1 / chance), absorbed = Bands::all(1) - part.reflectance;
  const Bands passed = smaller(energyThrough(part.massPerMetre * part.sheetMetres), absorbed);
  arrivals_.push_back({walker, absorbed, energy * passed});
  arrivals_.back().walker.passage.energy = energy;
}

void Tracer::noteSegment(const Walker& walker, double metres) {
  const bool isJoinedDirectly = walker.order == 0 || (walker.lastScattered && walker.order <= kMaxOrder);
  if (isJoinedDirectly) return;
  batch_.segments.add(walker.ray.origin - batch_.origin, walker.ray.direction, metres);
  batch_.segmentPassages.push_back(walker.passage);
  batch_.segmentPassages.back().chainKey = walker.isChain ? walker.chain.key : 0;
  segmentIsEarly_.push_back(walker.order <= kMaxOrder);
}

void Tracer::noteEarlyBounce(Walker& walker, const Hit& hit) {
  Passage scattered = walker.passage;
  scattered.energy = scattered.energy * hit.part().reflectance * hit.part().scattering;
  if (scattered.energy.sum() > 0) {
    batch_.scatterPoints.add(walker.ray.origin - batch_.origin, hit.normalFacing(walker.ray.direction), 0);
    batch_.scatterPassages.push_back(scattered);
  }
  walker.isChain &= isMirror(hit);
  if (!walker.isChain) return;
  walker.chain.extend({hit.instance->piece->id, hit.surface});
  if (notesChains_) batch_.chains.push_back(walker.chain);
}

void Tracer::share(double earlyShare, double lateShare) {
  const size_t firstSegment = batch_.segmentPassages.size() - segmentIsEarly_.size();
  for (size_t index = 0; index < segmentIsEarly_.size(); ++index) {
    Bands& energy = batch_.segmentPassages[firstSegment + index].energy;
    energy = energy * (segmentIsEarly_[index] ? earlyShare : lateShare);
  }
  segmentIsEarly_.clear();
  for (; sharedScatterCount_ < batch_.scatterPassages.size(); ++sharedScatterCount_) {
    Bands& energy = batch_.scatterPassages[sharedScatterCount_].energy;
    energy = energy * earlyShare;
    batch_.scatterPoints.extent[sharedScatterCount_] = energy.sum();
  }
  for (Arrival& arrival : arrivals_) {
    const double scale = arrival.walker.order <= kMaxOrder ? earlyShare : lateShare;
    arrival.walker.passage.energy = arrival.walker.passage.energy * scale;
    arrival.likelyEnergy = arrival.likelyEnergy * scale;
  }
}

}  // namespace earshot::rays
