#include "rays/ray_batch.h"

#include <bit>

#include "layouts.h"
#include "rays/crossing.h"

namespace earshot::rays {
namespace {

namespace Query = layout::TraceQuery;

constexpr int kMaxBounces = 4096;
constexpr double kThickestWallMetres = 8;
// Finding a wall's far side costs about as much as this many segments.
constexpr size_t kCastsPerWall = 3;
// Below this share of the listener's energy, nothing is sent through walls.
constexpr float kFaintestThroughWalls = 1e-11f;

// Most of the energy is in the first bounces and most of the cost in the last, so at each of these levels half
// of the rays end, and the others count double.
constexpr float kThinningLevels[] = {0.2f, 0.01f};

// Keeps sums out of the denormals.
Bands withoutTraces(const Bands& values) {
  return values.map([](float value) { return value > 1e-10f ? value : 0; });
}

struct Walker {
  Ray ray;
  Passage passage;
  Chain chain;
  int order = 0;
  // False once it has scattered, or met a facet too small to be a mirror.
  bool isChain = true;
  bool lastScattered = false;
};

// A ray at a wall, which a later generation may follow through it.
struct Arrival {
  Walker walker;
  // What passes a wall is part of what it does not reflect.
  Bands mostPassed;
  Bands likelyEnergy;
};

class Tracer {
 public:
  Tracer(const World& world, std::span<const double> query, RayBatch& batch)
      : view_{world},
        query_(query),
        air_(Bands::read(&query[Query::airPerMetre])),
        random_(static_cast<uint64_t>(query[Query::seed])),
        batch_(batch),
        maxPathMetres_(static_cast<float>(query[Query::maxPathMetres])),
        energyFloor_(static_cast<float>(query[Query::energyFloor])),
        firstLuck_(random_.next()) {}

  // Rays are followed to their end until the budget is spent; the rest of the first fan stops at order 3.
  void traceFans() {
    const unsigned fanRays = std::bit_ceil(static_cast<unsigned>(std::clamp(query_[Query::fanRays], 1.0, 65536.0)));
    Transform rotation;
    size_t count = 0, longCount = 0;
    // The inside of a solid is no room: whoever is buried hears only what passes through it.
    const bool isInSolid = isBuried(view_.world, batch_.origin);
    for (; count < fanRays || (!isInSolid && isWithin(query_[Query::segments])); ++count) {
      if (count % fanRays == 0) rotation = random_.rotation();
      // In bit-reversed order, any first part of a fan is spread over the whole sphere.
      unsigned index = 0;
      for (unsigned bit = 1; bit < fanRays; bit *= 2) index = 2 * index + (count & bit ? 1 : 0);
      const Vec3 direction = rotation.turn(fanDirection(static_cast<int>(index), static_cast<int>(fanRays)));
      batch_.departures.push_back(direction);
      const bool isLong = count == 0 || isWithin(query_[Query::segments]);
      longCount += isLong;
      notesChains_ = count < fanRays;
      const Walker walker{
          {batch_.origin, direction}, {Bands::all(1), 0, static_cast<int32_t>(count)}, {}, 0, !isInSolid};
      if (isInSolid) {
        arrivals_.push_back({walker, Bands::all(1), Bands::all(1)});
      } else {
        follow(walker, isLong ? kMaxBounces : kMaxOrder);
      }
    }
    notesChains_ = false;
    share(4 * kPi / static_cast<double>(count), 4 * kPi / static_cast<double>(longCount));
  }

  // Picks among the last generation's arrivals by the energy that they would pass, each band alike.
  void traceThroughWalls(double segments) {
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
      follow(walker, kMaxBounces);
    }
    share(1.0 / static_cast<double>(count), 1.0 / static_cast<double>(count));
  }

 private:
  bool isWithin(double casts) const { return static_cast<double>(batch_.castCount) < casts; }

  // Bands scatter differently, so each ray follows one band's odds and is weighted for all three by the
  // balance heuristic (Veach), which keeps every weight under 3.
  void follow(Walker walker, int lastOrder) {
    const int guide = static_cast<int>(followed_ % 3);
    const double luck = fraction(firstLuck_ + kGoldenShare * static_cast<double>(followed_++));
    Bands start = walker.passage.energy;
    Bands left = Bands::all(1), odds = Bands::all(1), leftByAir = Bands::all(1);
    float audible = 1;
    for (size_t thinnings = 0;;) {
      const Hit hit = view_.closest(walker.ray);
      ++batch_.castCount;
      noteSegment(walker, hit.metres);
      if (!hit) return;

      const Part& part = hit.part();
      const Vec3 normal = hit.normalFacing(walker.ray.direction);
      walker.isChain = walker.isChain && !hit.isOnStep(walker.ray);
      walker.ray.origin = justBefore(walker.ray, hit.metres);
      walker.passage.metres += static_cast<float>(hit.metres);
      noteArrival(walker, part, audible);
      if (++walker.order > lastOrder || walker.passage.metres > maxPathMetres_) return;

      if (walker.order <= kMaxOrder) noteEarlyBounce(walker, hit, normal);
      walker.lastScattered = random_.next() < part.scattering[guide];
      walker.isChain &= !walker.lastScattered && walker.order <= kMaxOrder;
      odds = odds * (walker.lastScattered ? part.scattering : Bands::all(1) - part.scattering);
      odds = withoutTraces(odds * (3 / odds.sum()));
      left = withoutTraces(left * part.reflectance);
      // Air is paid for when a ray is gathered. This only has to tell when to stop, and errs on the long side.
      leftByAir = withoutTraces(leftByAir * (air_ * hit.metres).map([](float nepers) { return 1 / (1 + nepers); }));
      audible = (left * odds * leftByAir).largest();
      if (audible < energyFloor_) return;
      if (walker.order > kMaxOrder && thinnings < std::size(kThinningLevels) && audible < kThinningLevels[thinnings]) {
        if (luck * (2 << thinnings++) >= 1) return;
        start = start * 2;
      }
      walker.passage.energy = start * left * odds;
      walker.ray.direction = walker.lastScattered ? random_.scattered(normal) : mirrored(walker.ray.direction, normal);
    }
  }

  // Few arrivals are ever followed, so faint ones are kept by lot, and stand for the rest.
  void noteArrival(const Walker& walker, const Part& part, float audible) {
    const float chance = std::min(1.f, walker.order <= kMaxOrder ? 1 : audible / 2);
    if (chance < 1 && random_.next() >= chance) return;
    const Bands energy = walker.passage.energy * (1 / chance), absorbed = Bands::all(1) - part.reflectance;
    const Bands passed = smaller(energyThrough(part.massPerMetre * part.sheetMetres), absorbed);
    arrivals_.push_back({walker, absorbed, energy * passed});
    arrivals_.back().walker.passage.energy = energy;
  }

  void noteSegment(const Walker& walker, double metres) {
    const bool isJoinedDirectly = walker.order == 0 || (walker.lastScattered && walker.order <= kMaxOrder);
    if (isJoinedDirectly) return;
    batch_.segments.add(walker.ray.origin - batch_.origin, walker.ray.direction, metres);
    batch_.segmentPassages.push_back(walker.passage);
    batch_.segmentPassages.back().chainKey = walker.isChain ? walker.chain.key : 0;
    segmentIsEarly_.push_back(walker.order <= kMaxOrder);
  }

  void noteEarlyBounce(Walker& walker, const Hit& hit, const Vec3& normal) {
    Passage scattered = walker.passage;
    scattered.energy = scattered.energy * hit.part().reflectance * hit.part().scattering;
    if (scattered.energy.sum() > 0) {
      batch_.scatterPoints.add(walker.ray.origin - batch_.origin, normal, 0);
      batch_.scatterPassages.push_back(scattered);
    }
    walker.isChain &= hit.instance->mesh->surfaces[hit.surface].area >= query_[Query::smallestMirrorArea];
    if (!walker.isChain) return;
    walker.chain.extend({hit.instance->piece->id, hit.surface});
    if (notesChains_) batch_.chains.push_back(walker.chain);
  }

  // Divides a generation's energy among its rays, now that their number is known.
  void share(double earlyShare, double lateShare) {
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

  View view_;
  std::span<const double> query_;
  Bands air_;
  Random random_;
  RayBatch& batch_;
  float maxPathMetres_, energyFloor_;
  double firstLuck_;
  std::vector<Arrival> arrivals_;
  std::vector<uint8_t> segmentIsEarly_;
  size_t sharedScatterCount_ = 0;
  size_t followed_ = 0;
  bool notesChains_ = false;
};

}  // namespace

void Columns::add(const Vec3& point, const Vec3& heading, double value) {
  x.push_back(static_cast<float>(point.x));
  y.push_back(static_cast<float>(point.y));
  z.push_back(static_cast<float>(point.z));
  headingX.push_back(static_cast<float>(heading.x));
  headingY.push_back(static_cast<float>(heading.y));
  headingZ.push_back(static_cast<float>(heading.z));
  extent.push_back(static_cast<float>(value));
}

void Columns::reserve(size_t count) {
  for (std::vector<float>* column : {&x, &y, &z, &headingX, &headingY, &headingZ, &extent}) column->reserve(count);
}

void Columns::pad() {
  while (x.size() % kPadding) add({}, {}, 0);
}

std::shared_ptr<RayBatch> traceRays(const World& world, std::span<const double> query) {
  auto batch = std::make_shared<RayBatch>();
  batch->origin = Vec3::read(&query[Query::listener]);
  if (world.instances.empty()) return batch;
  const auto expected =
      static_cast<size_t>(query[Query::segments] + query[Query::segmentsThroughWalls] + query[Query::fanRays]);
  batch->segments.reserve(expected);
  batch->segmentPassages.reserve(expected);
  Tracer tracer(world, query, *batch);
  tracer.traceFans();
  tracer.traceThroughWalls(query[Query::segmentsThroughWalls]);
  tracer.traceThroughWalls(query[Query::segmentsThroughWalls + 1]);
  batch->segments.pad();
  batch->scatterPoints.pad();

  std::ranges::sort(batch->chains, {}, &Chain::key);
  const auto repeats = std::ranges::unique(batch->chains, {}, &Chain::key);
  batch->chains.erase(repeats.begin(), repeats.end());
  return batch;
}

}  // namespace earshot::rays
