// The listener's rays on the CPU: bounces, Russian roulette, splitting, and transmission through walls.
#include "propagation/reverb/listener_tracer.h"

#include <bit>

#include "layouts.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

namespace Query = layout::TraceQuery;

// Thicker walls transmit nothing. Chosen by hand. More makes each ray through a wall longer and dearer.
constexpr double kThickestWallMetres = 8;
// Finding a wall's far side costs about as much as this many segments.
constexpr size_t kCastsPerWall = 3;
// Where walls would transmit less energy than this, about 120 dB under what the listener's rays set out with, none are
// sent through. Chosen by hand. Less spends rays on what nobody hears.
constexpr float kFaintestThroughWalls = 1e-11f;
// A heavy door among thin walls transmits little, but may be the only way to a sound. So the energy that meets a wall
// counts as this many bands of what it transmits. Chosen by hand. More takes rays from a thin door in a heavy wall.
constexpr double kIncidentImportance = 1.5;

// The lowest octave rings longest and scatters least, so its end rests on long runs of specular bounces. So many more
// rays follow it, for each that follows another octave. More make the treble noisier.
constexpr int kMoreBassRays = kOctaveCount / 2;

// One ray keeps bounce points for each so many segments of the budget, and keeps one each time that its path has grown
// by this share. Both were chosen by hand. Less steadies the connections, and takes more memory.
constexpr double kSegmentsPerBounceRay = 48, kGrowthPerBouncePoint = 0.5;

// Keeps sums out of the denormals.
Octaves flushedToZero(const Octaves& values) {
  return perOctave(values, values,
                   [](float value, float) { return value > static_cast<float>(kNegligibleShare) ? value : 0; });
}

// Paths up to 16 m, and then each doubling up to 16 km.
constexpr int kAgeClasses = 11;
int ageClassOf(float metres) {
  return std::min<int>(std::bit_width(static_cast<unsigned>(std::min(metres, 1e6f) / 16)), kAgeClasses - 1);
}

// The decay beyond a wall rests on the old rays that meet it. So in each band, an age gets rays by the square root of
// its energy.
std::array<Bands, kAgeClasses> importancePerEnergy(const std::array<Bands, kAgeClasses>& ofAges) {
  const auto inverse = [](float value) { return value > 1e-15f ? 1 / value : 0; };
  std::array<Bands, kAgeClasses> roots;
  Bands total;
  for (int age = 0; age < kAgeClasses; ++age)
    total = total + (roots[age] = ofAges[age].map([](float energy) { return std::sqrt(energy); }));
  for (Bands& root : roots) root = root.map(inverse) * total.map(inverse);
  return roots;
}

// The octaves nearest to the bands' centres.
Bands atBandCentres(const Octaves& values) { return {values[0], values[3], values[5]}; }

}  // namespace

ListenerTracer::ListenerTracer(const World& world, std::span<const double> query, RayBatch& batch)
    : view_{world},
      query_(query),
      random_(static_cast<uint64_t>(query[Query::seed])),
      bounceRandom_(~static_cast<uint64_t>(query[Query::seed])),
      batch_(batch),
      maxPathMetres_(static_cast<float>(query[Query::maxPathMetres])),
      energyFloor_(static_cast<float>(query[Query::energyFloor])),
      maxBounces_(query[Query::maxBounces] >= kMaxOrder
                      ? static_cast<int>(std::min<double>(query[Query::maxBounces], kMaxBounces))
                      : kMaxBounces),
      firstRouletteNumber_(random_.next()) {
  arrivals_.reserve((kMaxOrder + 1) * fanRays() + static_cast<size_t>(query[Query::segments]) / 2);
}

size_t ListenerTracer::fanRays() const {
  return std::bit_ceil(static_cast<unsigned>(std::clamp(query_[Query::fanRays], 1.0, 65536.0)));
}

size_t ListenerTracer::bounceRays(double segments) { return static_cast<size_t>(1 + segments / kSegmentsPerBounceRay); }

const Vec3& ListenerTracer::addStartDirection() {
  const size_t count = batch_.startDirections.size(), rays = fanRays();
  if (count % rays == 0) rotation_ = random_.rotation();
  // In bit-reversed order, any first part of a fan is spread over the whole sphere.
  int index = 0;
  for (size_t bit = 1; bit < rays; bit *= 2) index = 2 * index + (count & bit ? 1 : 0);
  return batch_.startDirections.emplace_back(rotation_.applyBasis(fanDirection(index, static_cast<int>(rays))));
}

void ListenerTracer::traceFans() {
  RayQuota& quota = batch_.history.quotas[0];
  quota.begin(query_[Query::segments], batch_.castCount);
  size_t count = 0, longCount = 0;
  const size_t keepingCount = bounceRays(query_[Query::segments]);
  // The inside of a solid is no room: whoever is buried hears only what passes through it.
  const bool isInSolid = isBuried(view_.world, batch_.origin);
  for (bool isLong = true; count < fanRays() || (!isInSolid && isLong); ++count) {
    longCount += isLong;
    recordsChains_ = count < fanRays();
    RayState state{
        {batch_.origin, addStartDirection()}, {Octaves::all(1), {}, static_cast<int32_t>(count)}, {}, 0, !isInSolid};
    state.keepsBouncePoints = isLong && count < keepingCount;
    if (isInSolid) {
      arrivals_.push_back({state, nullptr, Bands::all(1)});
    } else {
      follow(state, isLong ? maxBounces_ : kMaxOrder, isLong ? &batch_.history.window : nullptr);
    }
    if (!isLong || quota.allows(longCount, batch_.castCount)) continue;
    quota.end(longCount, batch_.castCount);
    isLong = false;
  }
  recordsChains_ = false;
  normalize(4 * kPi / static_cast<double>(count), 4 * kPi / static_cast<double>(longCount),
            4 * kPi / static_cast<double>(std::min(longCount, keepingCount)));
}

void ListenerTracer::traceThroughWalls(int wallCount) {
  const double segments = query_[Query::segmentsThroughWalls + wallCount - 1];
  const std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
  Bands total;
  std::array<Bands, kAgeClasses> ofAges{};
  double incident = 0;
  const auto incidentOf = [](const Arrival& arrival) {
    return arrival.likelyEnergy.largest() > 0 ? arrival.state.path.energy.sum() : 0;
  };
  for (const Arrival& arrival : arrivals) {
    total = total + arrival.likelyEnergy;
    Bands& ofAge = ofAges[ageClassOf(arrival.state.metres)];
    ofAge = ofAge + arrival.likelyEnergy;
    incident += incidentOf(arrival);
  }
  if (segments <= 0 || total.largest() < kFaintestThroughWalls) return;
  const std::array<Bands, kAgeClasses> perEnergy = importancePerEnergy(ofAges);
  const auto importanceOf = [&](const Arrival& arrival) {
    return (arrival.likelyEnergy * perEnergy[ageClassOf(arrival.state.metres)]).sum() +
           kIncidentImportance * incidentOf(arrival) / incident;
  };
  std::vector<double> cumulative;
  cumulative.reserve(arrivals.size());
  double sum = 0;
  for (const Arrival& arrival : arrivals) cumulative.push_back(sum += importanceOf(arrival));

  isThroughWalls_ = true;
  RayQuota& quota = batch_.history.quotas[wallCount];
  quota.begin(segments, batch_.castCount);
  size_t count = 0;
  for (double pick = random_.next(); quota.allows(count, batch_.castCount);
       pick = fraction(pick + kGoldenFraction), ++count) {
    const Arrival& arrival = arrivals[std::ranges::upper_bound(cumulative, pick * sum) - cumulative.begin()];
    RayState state = arrival.state;
    batch_.castCount += kCastsPerWall;
    const std::optional<Wall> wall = firstWall(view_, {state.ray.origin, state.ray.direction, kThickestWallMetres});
    if (!wall) continue;
    state.ray.origin = state.ray.at(wall->exitMetres + kSealMetres);
    state.metres += static_cast<float>(wall->exitMetres);
    state.path.heights = {};
    state.hasBounced = false;
    state.keepsBouncePoints = count < bounceRays(segments);
    // A wall transmits no more than it does not reflect.
    const Octaves absorbed = Octaves::all(1) - (arrival.part ? arrival.part->reflectanceOctaves : Octaves{});
    state.path.energy =
        state.path.energy * minPerOctave(Octaves::fromLevels(wall->energy), absorbed) * (sum / importanceOf(arrival));
    follow(state, maxBounces_, nullptr);
  }
  quota.end(count, batch_.castCount);
  normalize(1.0 / static_cast<double>(count), 1.0 / static_cast<double>(count),
            1.0 / static_cast<double>(std::min(count, bounceRays(segments))));
}

void ListenerTracer::follow(const RayState& state, int lastOrder, WeightWindow* window) {
  const size_t followed = batch_.history.followedCount++;
  const RayChoices choices{std::max(0, static_cast<int>(followed % (kOctaveCount + kMoreBassRays)) - kMoreBassRays),
                           fraction(firstRouletteNumber_ + kGoldenFraction * static_cast<double>(followed)), lastOrder,
                           window};
  if (window) window->startRay();
  for (branches_.push_back({state, state.path.energy, {}}); !branches_.empty();) {
    Branch branch = branches_.back();
    branches_.pop_back();
    while (advance(branch, choices)) {
    }
  }
}

// Octaves scatter differently, so each ray follows one octave's scattering and is weighted for them all by the
// balance heuristic (Veach), which bounds every weight.
bool ListenerTracer::advance(Branch& branch, const RayChoices& choices) {
  RayState& state = branch.state;
  if (const Hit& last = branch.last) {
    const Part& part = last.part();
    state.lastScattered = random_.next() < part.scatteringOctaves[choices.guideOctave];
    state.isChain &= !state.lastScattered && state.order <= kMaxOrder;
    branch.octaveWeights = branch.octaveWeights *
                           (state.lastScattered ? part.scatteringOctaves : Octaves::all(1) - part.scatteringOctaves);
    const float allGuides = branch.octaveWeights.sum() + kMoreBassRays * branch.octaveWeights[0];
    branch.octaveWeights = flushedToZero(branch.octaveWeights * ((kOctaveCount + kMoreBassRays) / allGuides));
    branch.reflectance = flushedToZero(branch.reflectance * part.reflectanceOctaves);
    // Air absorption is applied when a ray is gathered. This only has to tell when to stop, and errs on the long side.
    branch.airFactor = flushedToZero(perOctave(branch.airFactor, batch_.airPerMetre * last.metres,
                                               [](float left, float nepers) { return left / (1 + nepers); }));
    const Vec3 normal = last.normalFacing(state.ray.direction);
    state.ray.direction = state.lastScattered ? random_.lambertDirection(normal) : reflect(state.ray.direction, normal);
    state.path.heights.leave(dot(state.ray.direction, normal));
  }
  const float remainingEnergy = (branch.reflectance * branch.octaveWeights * branch.airFactor).largest();
  if (remainingEnergy < energyFloor_) return false;
  int& rouletteRounds = branch.rouletteRounds;
  if (state.order > kMaxOrder && rouletteRounds < std::ssize(kRouletteLevels) &&
      remainingEnergy < static_cast<float>(kRouletteLevels[rouletteRounds])) {
    ++rouletteRounds;
    // A weight window ends the weaker half instead, and so spares the rare ray that the end of the reverb rests on.
    if (choices.window && choices.window->mayEndRays()) {
      branch.share /= 2;
    } else if (choices.rouletteNumber * (1 << rouletteRounds) >= 1) {
      return false;
    }
  }
  state.path.energy = branch.start * branch.reflectance * branch.octaveWeights * (branch.share * (1 << rouletteRounds));

  branch.last = view_.closest(state.ray);
  ++batch_.castCount;
  arrive(state, branch.last, remainingEnergy);
  if (!branch.last || state.order > choices.lastOrder || state.metres > maxPathMetres_) return false;
  return !choices.window || applyWeightWindow(branch, *choices.window);
}

bool ListenerTracer::applyWeightWindow(Branch& branch, WeightWindow& window) {
  const int firstAge = branch.age;
  for (; branch.age < WeightWindow::kAges && WeightWindow::metresAt(branch.age) < branch.state.metres; ++branch.age)
    window.record(branch.age, branch.reflectance * (branch.share * (1 << branch.rouletteRounds)));
  if (branch.age == firstAge || branch.state.order <= kMaxOrder) return true;
  const float strength = window.strengthOf(
      branch.age - 1, branch.reflectance * minPerOctave(branch.octaveWeights, Octaves::all(1)) * branch.share,
      branch.airFactor);
  if (strength < kWindowWeakStrength && window.mayEndRays()) {
    const float chance = std::max<float>(kWindowLeastSurvival, strength);
    branch.share /= chance;
    return random_.next() < chance;
  }
  const int branchCount = branch.share * (1 << branch.rouletteRounds) > kWindowLeastShare
                              ? std::clamp(static_cast<int>(strength / kWindowBranchStrength), 1, kWindowMaxBranches)
                              : 1;
  branch.share /= static_cast<float>(branchCount);
  branches_.insert(branches_.end(), branchCount - 1, branch);
  return true;
}

void ListenerTracer::arrive(RayState& state, const Hit& hit, float remainingEnergy) {
  recordSegment(state, hit);
  if (!hit && !isThroughWalls_) batch_.reachMetres = kInfinity;
  if (!hit) return;
  batch_.reachMetres = std::max(batch_.reachMetres, distance(state.ray.at(hit.metres), batch_.origin));
  state.isChain = state.isChain && !hit.isOnStep(state.ray);
  state.ray.origin = justBefore(state.ray, hit.metres);
  state.metres += static_cast<float>(hit.metres);
  if (std::exchange(state.hasBounced, true))
    state.path.heights.arrive(hit.metres, std::abs(dot(hit.outwards(), state.ray.direction)));
  recordArrival(state, hit.part(), remainingEnergy);
  if (state.keepsBouncePoints) recordBouncePoint(state, hit);
  if (++state.order <= kMaxOrder && state.metres <= maxPathMetres_) recordEarlyBounce(state, hit);
}

bool ListenerTracer::isReflector(const Hit& hit) const {
  return hit.surfaceArea() >= query_[Query::smallestReflectorSquareMetres];
}

// Few arrivals are ever followed, so faint ones play Russian roulette, and the survivors stand for the rest.
void ListenerTracer::recordArrival(const RayState& state, const Part& part, float remainingEnergy) {
  const float chance = std::min(1.f, state.order <= kMaxOrder ? 1 : std::sqrt(remainingEnergy) / 2);
  if (chance < 1 && random_.next() >= chance) return;
  const Octaves energy = state.path.energy * (1 / chance);
  const Bands absorbed = Bands::all(1) - part.reflectance;
  const Bands transmitted = minPerBand(massLawTransmission(part.massPerMetre * part.sheetMetres), absorbed);
  arrivals_.push_back({state, &part, atBandCentres(energy) * transmitted});
  arrivals_.back().state.path.energy = energy;
}

void ListenerTracer::recordSegment(const RayState& state, const Hit& hit) {
  const bool isConnectedDirectly = state.order == 0 || (state.lastScattered && state.order <= kMaxOrder);
  if (isConnectedDirectly) return;
  batch_.segments.add(state.ray.origin - batch_.origin, state.ray.direction, hit.metres, state.metres);
  batch_.segmentPaths.push_back(state.path);
  batch_.segmentPaths.back().chainKey = state.isChain ? state.chain.key : 0;
  if (state.order <= kMaxOrder) batch_.segmentPaths.back().heights = {};
  segmentIsEarly_.push_back(state.order <= kMaxOrder);
  if (!isThroughWalls_) batch_.tally.add(state.metres, hit.metres, !hit);
}

// By its mean segment at least, or the point after a short one would count for very many.
void ListenerTracer::recordBouncePoint(const RayState& state, const Hit& hit) {
  const double chance =
      std::min(1.0, std::max(hit.metres / state.metres, 1.0 / (state.order + 1)) / kGrowthPerBouncePoint);
  if (!(bounceRandom_.next() < chance)) return;
  BouncePoint& point = batch_.bouncePoints.emplace_back(
      BouncePoint::of(state.ray.origin - batch_.origin, state.ray.direction, hit, state.path.energy * (1 / chance)));
  point.pathMetres = state.metres;
  point.order = state.order + 1;
  point.ray = state.path.startDirection;
}

void ListenerTracer::recordEarlyBounce(RayState& state, const Hit& hit) {
  PathState scattered = state.path;
  scattered.energy = scattered.energy * hit.part().reflectanceOctaves * hit.part().scatteringOctaves;
  if (scattered.energy.sum() > 0) {
    batch_.scatterPoints.add(state.ray.origin - batch_.origin, hit.normalFacing(state.ray.direction), 0, state.metres);
    batch_.scatterPaths.push_back(scattered);
  }
  state.isChain &= isReflector(hit);
  if (!state.isChain) return;
  state.chain.extend({hit.instance->piece->id, hit.surface});
  if (recordsChains_) batch_.chains.push_back(state.chain);
}

void ListenerTracer::normalize(double earlyShare, double lateShare, double bounceShare) {
  for (; normalizedBounceCount_ < batch_.bouncePoints.size(); ++normalizedBounceCount_)
    batch_.bouncePoints[normalizedBounceCount_].scale(bounceShare);
  const size_t firstSegment = batch_.segmentPaths.size() - segmentIsEarly_.size();
  for (size_t index = 0; index < segmentIsEarly_.size(); ++index) {
    Octaves& energy = batch_.segmentPaths[firstSegment + index].energy;
    energy = energy * (segmentIsEarly_[index] ? earlyShare : lateShare);
  }
  segmentIsEarly_.clear();
  for (; normalizedScatterCount_ < batch_.scatterPaths.size(); ++normalizedScatterCount_) {
    Octaves& energy = batch_.scatterPaths[normalizedScatterCount_].energy;
    energy = energy * earlyShare;
    batch_.scatterPoints.extent[normalizedScatterCount_] = energy.sum();
  }
  for (Arrival& arrival : arrivals_) {
    const double scale = arrival.state.order <= kMaxOrder ? earlyShare : lateShare;
    arrival.state.path.energy = arrival.state.path.energy * scale;
    arrival.likelyEnergy = arrival.likelyEnergy * scale;
  }
}

}  // namespace earshot::rays
