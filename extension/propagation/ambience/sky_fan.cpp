#include "propagation/ambience/sky_fan.h"

#include "geometry/sampling.h"
#include "layouts.h"

namespace earshot::rays {
namespace {

namespace Query = layout::SkyQuery;
namespace Fan = layout::SkyFan;
namespace Bin = layout::SkyBin;

constexpr int kOrigins = 16;
constexpr double kThickestWallMetres = 8;
constexpr double kThickestRoofMetres = 1.5;
// Rays this steep look at the roof.
constexpr double kRoofSine = 0.7;
constexpr int kRoofRays = 12;
constexpr int kLegsBeyondWall = 3;
constexpr int kFirstLateLeg = 2;
// Where walls can pass no more than this share of what openings let in, few rays are spent on them.
constexpr float kSlightShare = 0.02f;
// Wind carries rain this far sideways for each metre that it falls.
constexpr double kRainSlant = 0.35;
constexpr double kStandOffMetres = 0.03;

struct Walker {
  Ray ray;
  Bands energy;
  Vec3 departure;
  // How many times it bounced before it left the listener's space, or has so far.
  int order = 0;
  // Its next leg, where a device has walked it.
  const WalkedLeg* walked = nullptr;
};

class SkyTracer {
 public:
  SkyTracer(const Space& space, std::span<const double> query, std::span<double> fan)
      : space_(space),
        query_(query),
        fan_(fan),
        air_(Bands::read(&query[Query::airPerMetre])),
        random_(static_cast<uint64_t>(query[Query::seed])) {}

  void traceFan(RayDevice* device, std::shared_ptr<const World> world) {
    world_ = std::move(world);
    const int rays = static_cast<int>(query_[Query::rays]), oneIn = static_cast<int>(query_[Query::followedOneIn]);
    const Vec3 listener = Vec3::read(&query_[Query::listener]);
    const bool isBuried = space_.isBuried(listener, 0);
    const Transform rotation = random_.rotation();
    std::array<Vec3, kOrigins> origins;
    for (int index = 0; index < kOrigins; ++index) {
      const Ray aside{listener, rotation.turn(fanDirection(index, kOrigins)), isBuried ? 0 : query_[Query::blurMetres]};
      origins[index] = aside.at(0.8 * space_.closest(aside, 0).metres);
    }
    Errand errand{layout::GpuProgram::sky, listener, static_cast<uint32_t>(random_.next() * 0x1p32)};
    for (int index = 0; index < rays; ++index) {
      const int legs = index % oneIn == 0 ? static_cast<int>(query_[Query::legs]) : 1;
      const Vec3& origin = origins[static_cast<int>(random_.next() * kOrigins)];
      errand.add(origin - listener, rotation.turn(fanDirection(index, rays)), legs - 1, legs);
    }
    const Walked walked = device && suitsDevice(*world_, listener) ? device->walk(world_, errand) : Walked{};
    for (int index = 0; index < rays; ++index) {
      const RayStart& start = errand.starts[index];
      const Vec3 direction = unit(Vec3::read(start.direction));
      // Half of all directions are sky.
      const Walker walker{{listener + Vec3::read(start.origin), direction},
                          Bands::all(2.f / rays),
                          direction,
                          0,
                          walked.legs.empty() ? nullptr : &walked.legs[start.firstSlot]};
      if (isBuried) {
        arrivals_.push_back({walker, Bands::all(1), walker.energy.sum()});
      } else {
        follow(walker, index % oneIn == 0 ? oneIn : 0, 1.0 / rays);
      }
    }
    if (isBuried) fan_[Fan::enclosed] = 1;
    lookAtRoof(listener);
  }

  // Picks among the hits by what they are likely to pass.
  void traceThroughWalls(double rays) {
    const std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
    double total = 0;
    for (const Arrival& arrival : arrivals) total += arrival.likelyEnergy;
    if (!(total > 1e-20) || rays < 1) return;
    const double step = total / (total < kSlightShare * found_ ? std::ceil(rays / 8) : rays);
    double owed = step * random_.next();
    for (const Arrival& arrival : arrivals) {
      owed += arrival.likelyEnergy;
      if (owed < step || arrival.likelyEnergy == 0) continue;
      const double picks = std::floor(owed / step);
      owed -= picks * step;
      Walker walker = arrival.walker;
      walker.walked = nullptr;
      const std::optional<Wall> wall = space_.firstWall({walker.ray.origin, walker.ray.direction, kThickestWallMetres});
      if (!wall) continue;
      walker.ray.origin = walker.ray.at(wall->exitMetres + kTouchLiftMetres);
      walker.energy = walker.energy * smaller(wall->energy, arrival.mostPassed) * (picks * step / arrival.likelyEnergy);
      for (int leg = 0; leg < kLegsBeyondWall && advance(walker); ++leg) {
      }
    }
  }

 private:
  struct Arrival {
    Walker walker;
    // What passes a wall is part of what it does not reflect.
    Bands mostPassed;
    float likelyEnergy;
  };

  void add(int at, const Bands& energy) { energy.addTo(&fan_[at]); }

  void reachSky(const Walker& walker) {
    const double energy = walker.energy.sum();
    found_ += energy;
    const bool isLate = walker.order >= kFirstLateLeg;
    if (walker.order > 0) fan_[isLate ? Fan::scatteredVariance : Fan::bouncedVariance] += energy * energy;
    if (isLate) return add(Fan::scattered, walker.energy);
    const Vec3& from = walker.departure;
    const int octant = (from.x > 0) + 2 * (from.y > 0) + 4 * (from.z > 0);
    const int bin = (walker.order == 0 ? Fan::direct : Fan::bounced) + octant * Bin::stride;
    add(bin + Bin::energy, walker.energy);
    (from * energy).addTo(&fan_[bin + Bin::direction]);
  }

  Touch replay(Walker& walker) const {
    const WalkedLeg& leg = *walker.walked++;
    // One that the device has not written finds nothing.
    walker.ray = leg.ray(Vec3::read(&query_[Query::listener]));
    return Touch::of(leg.hitIn(*world_), walker.ray);
  }

  // One leg and its bounce. False where it has left.
  bool advance(Walker& walker) {
    const Touch touch = walker.walked ? replay(walker) : space_.closest(walker.ray, 0);
    if (!touch) {
      if (walker.ray.direction.y > 0) reachSky(walker);
      return false;
    }
    const Part& part = *touch.part;
    walker.ray.origin = touch.pointAbove(walker.ray);
    walker.energy = walker.energy * throughAir(air_, touch.metres);
    const Bands absorbed = Bands::all(1) - part.reflectance;
    const Bands passed = smaller(energyThrough(part.massPerMetre * part.sheetMetres), absorbed);
    arrivals_.push_back({walker, absorbed, (walker.energy * passed).sum()});
    walker.energy = walker.energy * part.reflectance;
    walker.ray.direction = random_.next() < part.scattering.mid ? random_.scattered(touch.normal)
                                                                : mirrored(walker.ray.direction, touch.normal);
    return true;
  }

  // It stands for `count` rays past its first hit.
  void follow(Walker walker, int count, double share) {
    if (!advance(walker)) {
      fan_[Fan::open] += walker.departure.y > 0 ? share : 0;
      return;
    }
    if (count == 0) return;
    walker.energy = walker.energy * count;
    for (walker.order = 1; walker.order < query_[Query::legs]; ++walker.order) {
      const bool isLate = walker.order >= kFirstLateLeg;
      if (isLate) add(Fan::before, walker.energy);
      if (!advance(walker)) return;
      if (isLate) add(Fan::after, walker.energy);
    }
    add(Fan::left, walker.energy);
    fan_[Fan::enclosed] += share * count;
  }

  void lookAtRoof(const Vec3& listener) {
    const double twist = random_.next();
    for (int index = 0; index < kRoofRays; ++index) {
      const double sine = std::lerp(kRoofSine, 1.0, (index + 0.5) / kRoofRays), radius = std::sqrt(1 - sine * sine);
      const double angle = 2 * kPi * (twist + index * kGoldenShare);
      const Ray ray{listener, {radius * std::cos(angle), sine, radius * std::sin(angle)}};
      const Touch touch = space_.closest(ray, 0);
      if (!touch) continue;
      fan_[Fan::roofed] += 1.0 / kRoofRays;
      const Ray onwards{touch.pointAbove(ray), ray.direction, kThickestRoofMetres / sine};
      const std::optional<Wall> roof = space_.firstWall(onwards);
      if (!roof) continue;
      const Vec3 beyond = onwards.at(roof->exitMetres + kTouchLiftMetres);
      if (!space_.isBuried(beyond, 0) && !space_.closest({beyond, ray.direction}, 0))
        fan_[Fan::thinlyRoofed] += 1.0 / kRoofRays;
    }
  }

  const Space& space_;
  std::shared_ptr<const World> world_;
  std::span<const double> query_;
  std::span<double> fan_;
  Bands air_;
  Random random_;
  std::vector<Arrival> arrivals_;
  double found_ = 0;
};

bool isRainedOn(const Space& space, const Vec3& point, const Vec3& outwards) {
  const Vec3 upwind = unit(Vec3{kRainSlant * outwards.x, 1, kRainSlant * outwards.z});
  return dot(upwind, outwards) > 0 && !space.isBuried(point, 0) && !space.closest({point, upwind}, 0);
}

}  // namespace

void traceSky(const Space& space, std::span<const double> query, std::span<double> fan, RayDevice* device,
              std::shared_ptr<const World> world) {
  if (!(query[Query::rays] >= 1 && query[Query::rays] <= 1e6 && query[Query::followedOneIn] >= 1 &&
        query[Query::legs] >= 1 && query[Query::legs] <= 256))
    throw std::invalid_argument("a sky fan has 1 to a million rays, of up to 256 legs");
  std::ranges::fill(fan, 0);
  SkyTracer tracer(space, query, fan);
  tracer.traceFan(device, std::move(world));
  tracer.traceThroughWalls(query[Query::wallRays]);
  tracer.traceThroughWalls(query[Query::wallRays] / 4);
}

bool findRainSpot(const Space& space, std::span<double> spot) {
  namespace At = layout::RainSpot;
  const Ray ray{Vec3::read(&spot[At::listener]), Vec3::read(&spot[At::direction]), spot[At::reach]};
  const Touch touch = space.closest(ray, 0);
  if (!touch || touch.normal.y > kRoofSine) return false;
  const Ray through{ray.at(touch.metres) + touch.normal * kStandOffMetres, -touch.normal, kThickestRoofMetres};
  const std::optional<Wall> wall = space.firstWall(through);
  if (!wall) return false;
  through.origin.write(&spot[At::point]);
  wall->energy.write(&spot[At::passed]);
  return isRainedOn(space, through.at(wall->exitMetres + kStandOffMetres), -touch.normal) ||
         isRainedOn(space, through.origin, touch.normal);
}

}  // namespace earshot::rays
