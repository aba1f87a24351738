// A piece is heard if it is near a source's line to the listener, or if the listener's rays can meet it.
#include "propagation/change/heard_change.h"

#include "propagation/reverb/batch_scan.h"

namespace earshot::rays {
namespace {

// What is this near to a line may reflect or diffract its sound, even where few rays go. Chosen by hand. More wakes
// sources for what they cannot hear.
constexpr double kNearMetres = 30;
// A piece whose radius is this share of its distance may give an echo that no stored segment shows. Chosen by hand: a
// smaller one returns under −80 dB from 100 m.
constexpr double kEchoingShare = 0.01;
// With more far pieces than this, the change counts as heard. Chosen by hand. Each costs a scan of the rays.
constexpr int kMostScans = 8;

struct Sphere {
  explicit Sphere(const Instance& instance) {
    const Vec3 low = Vec3::read(instance.mesh->bvh.bounds.low), high = Vec3::read(instance.mesh->bvh.bounds.high);
    centre = instance.pose.apply(lerp(low, high, 0.5));
    radius = distance(low, high) / 2;
  }

  Vec3 centre;
  double radius;
};

bool isSame(const Instance& a, const Instance& b) {
  const Transform &one = a.pose, &other = b.pose;
  return a.piece == b.piece && a.moving == b.moving && largestCoordinate(one.origin - other.origin) == 0 &&
         largestCoordinate(one.x - other.x) + largestCoordinate(one.y - other.y) == 0;
}

class Hearing {
 public:
  Hearing(std::span<const Vec3> ends, RayBatches batches) : ends_(ends), batches_(batches) {}

  bool hears(const Instance& instance) {
    const Sphere sphere(instance);
    if (std::ranges::any_of(ends_, [&](const Vec3& end) { return isNearLineTo(end, sphere); })) return true;
    if (std::ranges::none_of(batches_, [&](const auto& batch) { return mayReach(*batch, sphere); })) return false;
    if (sphere.radius > kEchoingShare * distance(sphere.centre, ends_[0]) || ++scans_ > kMostScans) return true;
    return std::ranges::any_of(batches_, [&](const auto& batch) { return passes(*batch, sphere); });
  }

 private:
  bool isNearLineTo(const Vec3& end, const Sphere& sphere) const {
    const Ray line = Ray::between(ends_[0], end);
    const Vec3 nearest = line.at(std::clamp(dot(sphere.centre - line.origin, line.direction), 0.0, line.length));
    return distance(nearest, sphere.centre) < sphere.radius + kNearMetres;
  }

  static bool mayReach(const RayBatch& batch, const Sphere& sphere) {
    return distance(batch.origin, sphere.centre) < batch.reachMetres + sphere.radius + kNearMetres;
  }

  static bool passes(const RayBatch& batch, const Sphere& sphere) {
    const auto radius = static_cast<float>(sphere.radius);
    std::vector<Passage> found;
    EARSHOT_FOR_THIS_CPU(scanFunctions)
        .segmentsInSphere(batch.segments, {sphere.centre - batch.origin, 0, 0, radius, radius}, found);
    // A ray that leaves the level meets a small thing only by chance.
    return std::ranges::any_of(found,
                               [&](const Passage& one) { return batch.segments.extent[one.segment] < kFarMetres / 2; });
  }

  std::span<const Vec3> ends_;
  RayBatches batches_;
  int scans_ = 0;
};

}  // namespace

HeardChange heardChangeBetween(const World& before, const World& after, std::span<const Vec3> ends,
                               RayBatches batches) {
  Hearing hearing(ends, batches);
  HeardChange heard = HeardChange::none;
  for (const auto& [world, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
    // Both are in order of id.
    auto same = other->instances.begin();
    for (const Instance& instance : world->instances) {
      const HeardChange change = instance.moving ? HeardChange::movingBodies : HeardChange::staticLevel;
      while (same != other->instances.end() && same->piece->id < instance.piece->id) ++same;
      const bool isUnchanged = same != other->instances.end() && isSame(instance, *same);
      if (change > heard && !isUnchanged && hearing.hears(instance)) heard = change;
    }
  }
  return heard;
}

}  // namespace earshot::rays
