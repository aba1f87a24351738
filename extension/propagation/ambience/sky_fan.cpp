// Traces the sky fan, by which an ambience is heard through openings and walls.
#include "propagation/ambience/sky_fan.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/ambience/rain_spot.h"
#include "propagation/systematic_sampler.h"

namespace earshot::rays {
namespace {

namespace Query = layout::SkyQuery;
namespace Fan = layout::SkyFan;
namespace Bin = layout::SkyBin;

// Points round the listener from which rays start, so that the level changes smoothly past an edge. Chosen by hand.
// Each costs a ray.
constexpr int kOrigins = 16;
// They go at most this share of the way to a surface. Chosen by hand. More starts rays right against a wall.
constexpr double kOriginReachShare = 0.8;
// Thicker walls pass nothing. Chosen by hand. More makes each ray through a wall longer and dearer.
constexpr double kThickestWallMetres = 8;
// Chosen by hand. Each costs a few casts; fewer make the roofed share coarser.
constexpr int kRoofRays = 12;
// Segments that a ray is followed for beyond a wall. Chosen by hand. More find the sky beyond a further room, at a cast
// each.
constexpr int kSegmentsBeyondWall = 3;
// From this segment on, what is found counts as diffuse and has no direction, as layout::SkyFan says.
constexpr int kFirstLateSegment = 2;
// Where walls can pass no more than this share of what openings let in, under 0.1 dB, they get fewer rays by the
// divisor. Both were chosen by hand. Larger values save casts, and add noise to what is transmitted.
constexpr float kSlightShare = 0.02f;
constexpr double kSlightRayDivisor = 8;
// A second wall gets fewer rays than the first by this divisor. Chosen by hand. More saves casts, and adds noise.
constexpr double kSecondWallRayDivisor = 4;

struct RayState {
  Ray ray;
  Bands energy;
  Vec3 departure;
  // How many times it bounced before it left the listener's space, or has so far.
  int order = 0;
  // Its next segment, where the GPU has traced it.
  const GpuSegment* gpuSegment = nullptr;
};

class SkyTracer {
 public:
  SkyTracer(const RayCaster& caster, std::span<const double> query, std::span<double> fan)
      : caster_(caster),
        query_(query),
        fan_(fan),
        air_(Bands::read(&query[Query::airPerMetre])),
        random_(static_cast<uint64_t>(query[Query::seed])) {}

  void traceFan(RayDevice* device, std::shared_ptr<const World> world) {
    world_ = std::move(world);
    const int rays = static_cast<int>(query_[Query::rays]), oneIn = static_cast<int>(query_[Query::followedOneIn]);
    const Vec3 listener = Vec3::read(&query_[Query::listener]);
    const bool isBuried = caster_.isBuried(listener, 0);
    const Transform rotation = random_.rotation();
    std::array<Vec3, kOrigins> origins;
    for (int index = 0; index < kOrigins; ++index) {
      const Ray offsetRay{listener, rotation.applyBasis(fanDirection(index, kOrigins)),
                          isBuried ? 0 : query_[Query::blurMetres]};
      origins[index] = offsetRay.at(kOriginReachShare * caster_.closest(offsetRay, 0).metres);
    }
    GpuJob job{layout::GpuProgram::ambience, listener, static_cast<uint32_t>(random_.next() * 0x1p32)};
    for (int index = 0; index < rays; ++index) {
      const int segments = index % oneIn == 0 ? static_cast<int>(query_[Query::segments]) : 1;
      const Vec3& origin = origins[static_cast<int>(random_.next() * kOrigins)];
      job.add(origin - listener, rotation.applyBasis(fanDirection(index, rays)), segments - 1, segments);
    }
    const GpuResult result = device && suitsDevice(*world_, listener) ? device->trace(world_, job) : GpuResult{};
    for (int index = 0; index < rays; ++index) {
      const RayStart& start = job.starts[index];
      const Vec3 direction = normalized(Vec3::read(start.direction));
      // Half of all directions are sky.
      const RayState state{{listener + Vec3::read(start.origin), direction},
                           Bands::all(2.f / rays),
                           direction,
                           0,
                           result.segments.empty() ? nullptr : &result.segments[start.firstSlot]};
      if (isBuried) {
        arrivals_.push_back({state, Bands::all(1), state.energy.sum()});
      } else {
        follow(state, index % oneIn == 0 ? oneIn : 0, 1.0 / rays);
      }
    }
    if (isBuried) fan_[Fan::enclosed] = 1;
    lookAtRoof(listener);
  }

  // Sends rays on through walls. Hits are picked in proportion to the energy that they are likely to transmit.
  void traceThroughWalls(double rays) {
    const std::vector<Arrival> arrivals = std::exchange(arrivals_, {});
    double total = 0;
    for (const Arrival& arrival : arrivals) total += arrival.likelyEnergy;
    if (!(total > 1e-20) || rays < 1) return;
    const double count = total < kSlightShare * found_ ? std::ceil(rays / kSlightRayDivisor) : rays;
    SystematicSampler sampler(total, count, random_.next());
    for (const Arrival& arrival : arrivals) {
      const double picked = sampler.pick(arrival.likelyEnergy);
      if (picked == 0) continue;
      RayState state = arrival.state;
      state.gpuSegment = nullptr;
      const std::optional<Wall> wall = caster_.firstWall({state.ray.origin, state.ray.direction, kThickestWallMetres});
      if (!wall) continue;
      state.ray.origin = state.ray.at(wall->exitMetres + kSurfaceOffsetMetres);
      state.energy = state.energy * minPerBand(wall->energy, arrival.maxTransmitted) * (picked / arrival.likelyEnergy);
      for (int segment = 0; segment < kSegmentsBeyondWall && advance(state); ++segment) {
      }
    }
  }

 private:
  struct Arrival {
    RayState state;
    // A wall transmits no more than it does not reflect.
    Bands maxTransmitted;
    float likelyEnergy;
  };

  void add(int at, const Bands& energy) { energy.addTo(&fan_[at]); }

  void reachSky(const RayState& state) {
    const double energy = state.energy.sum();
    found_ += energy;
    const bool isLate = state.order >= kFirstLateSegment;
    if (state.order > 0) fan_[isLate ? Fan::scatteredVariance : Fan::bouncedVariance] += energy * energy;
    if (isLate) return add(Fan::scattered, state.energy);
    const Vec3& from = state.departure;
    const int octant = (from.x > 0) + 2 * (from.y > 0) + 4 * (from.z > 0);
    const int bin = (state.order == 0 ? Fan::direct : Fan::bounced) + octant * Bin::stride;
    add(bin + Bin::energy, state.energy);
    (from * energy).addTo(&fan_[bin + Bin::direction]);
  }

  SurfaceHit replay(RayState& state) const {
    const GpuSegment& segment = *state.gpuSegment++;
    // A segment that the GPU has not written counts as a miss.
    state.ray = segment.ray(Vec3::read(&query_[Query::listener]));
    return SurfaceHit::of(segment.hitIn(*world_), state.ray);
  }

  // One segment and its bounce. False where the ray has escaped.
  bool advance(RayState& state) {
    const SurfaceHit hit = state.gpuSegment ? replay(state) : caster_.closest(state.ray, 0);
    if (!hit) {
      if (state.ray.direction.y > 0) reachSky(state);
      return false;
    }
    const Part& part = *hit.part;
    state.ray.origin = hit.pointAbove(state.ray);
    state.energy = state.energy * airTransmission(air_, hit.metres);
    const Bands absorbed = Bands::all(1) - part.reflectance;
    const Bands transmitted = minPerBand(massLawTransmission(part.massPerMetre * part.sheetMetres), absorbed);
    arrivals_.push_back({state, absorbed, (state.energy * transmitted).sum()});
    state.energy = state.energy * part.reflectance;
    state.ray.direction = random_.next() < part.scattering.mid ? random_.lambertDirection(hit.normal)
                                                               : reflect(state.ray.direction, hit.normal);
    return true;
  }

  // Follows one ray of the fan. Past its first hit it stands for `count` rays, and with none it ends there.
  void follow(RayState state, int count, double share) {
    if (!advance(state)) {
      fan_[Fan::open] += state.departure.y > 0 ? share : 0;
      return;
    }
    if (count == 0) return;
    state.energy = state.energy * count;
    for (state.order = 1; state.order < query_[Query::segments]; ++state.order) {
      const bool isLate = state.order >= kFirstLateSegment;
      if (isLate) add(Fan::before, state.energy);
      if (!advance(state)) return;
      if (isLate) add(Fan::after, state.energy);
    }
    add(Fan::left, state.energy);
    fan_[Fan::enclosed] += share * count;
  }

  void lookAtRoof(const Vec3& listener) {
    const double phase = random_.next();
    for (int index = 0; index < kRoofRays; ++index) {
      const double sine = std::lerp(kRoofSine, 1.0, (index + 0.5) / kRoofRays), radius = std::sqrt(1 - sine * sine);
      const double angle = 2 * kPi * (phase + index * kGoldenFraction);
      const Ray ray{listener, {radius * std::cos(angle), sine, radius * std::sin(angle)}};
      const SurfaceHit hit = caster_.closest(ray, 0);
      if (!hit) continue;
      fan_[Fan::roofed] += 1.0 / kRoofRays;
      const Ray onwards{hit.pointAbove(ray), ray.direction, kThickestRoofMetres / sine};
      const std::optional<Wall> roof = caster_.firstWall(onwards);
      if (!roof) continue;
      const Vec3 beyond = onwards.at(roof->exitMetres + kSurfaceOffsetMetres);
      if (!caster_.isBuried(beyond, 0) && !caster_.closest({beyond, ray.direction}, 0))
        fan_[Fan::thinlyRoofed] += 1.0 / kRoofRays;
    }
  }

  const RayCaster& caster_;
  std::shared_ptr<const World> world_;
  std::span<const double> query_;
  std::span<double> fan_;
  Bands air_;
  Random random_;
  std::vector<Arrival> arrivals_;
  double found_ = 0;
};

}  // namespace

void traceSky(const RayCaster& caster, std::span<const double> query, std::span<double> fan, RayDevice* device,
              std::shared_ptr<const World> world) {
  if (!(query[Query::rays] >= 1 && query[Query::rays] <= 1e6 && query[Query::followedOneIn] >= 1 &&
        query[Query::segments] >= 1 && query[Query::segments] <= 256))
    throw std::invalid_argument("a sky fan has 1 to a million rays, of up to 256 segments");
  std::ranges::fill(fan, 0);
  SkyTracer tracer(caster, query, fan);
  tracer.traceFan(device, std::move(world));
  tracer.traceThroughWalls(query[Query::wallRays]);
  tracer.traceThroughWalls(query[Query::wallRays] / kSecondWallRayDivisor);
}

}  // namespace earshot::rays
