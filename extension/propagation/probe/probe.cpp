// Traces the probe's diffuse rays, and connects their bounces to the listener.
#include "propagation/probe/probe.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/reverb/room_estimate.h"
#include "propagation/systematic_sampler.h"

namespace earshot::rays {
namespace {

namespace Query = layout::ProbeQuery;
namespace Sums = layout::Probe;
namespace Row = layout::ProbeSegment;

constexpr int kFirstSegment = Sums::walls + Sums::maxWalls * layout::Wall::stride;
// A bounce stands for a patch of wall, so it never counts as nearer to the listener than this share of its segment.
// Chosen by hand. Less is noisier beside a wall; more understates what a near wall sends.
constexpr double kNearestShareOfSegment = 0.15;

class ProbeTracer {
 public:
  ProbeTracer(const RayCaster& caster, std::span<const double> query, std::span<double> sums)
      : caster_(caster),
        sums_(sums),
        origin_(Vec3::read(&query[Query::origin])),
        listener_(Vec3::read(&query[Query::listener])),
        air_(Bands::read(&query[Query::airPerMetre])),
        ignoredBody_(static_cast<int32_t>(query[Query::ignoredBody])),
        random_(static_cast<uint64_t>(query[Query::seed])) {}

  void trace(int rays, int segments) {
    const Transform rotation = random_.rotation();
    bounces_.reserve(rays * segments);
    RoomEstimate estimate(rays * segments);
    for (int index = 0; index < rays; ++index)
      follow({origin_, rotation.applyBasis(fanDirection(index, rays))}, segments, 1.0 / rays, estimate);
    estimate.energy().write(&sums_[Sums::reverberantEnergy]);
  }

  // Later bounces sample the walls by area, and a direction meets each as often as the cosine between them says.
  double directionSpread() const {
    // Chosen by hand: more take longer, and fewer miss a corridor's axis.
    constexpr int kDirections = 48;
    double sum = 0, squares = 0;
    for (int index = 0; index < kDirections; ++index) {
      const Vec3 direction = fanDirection(index, 2 * kDirections);
      double rate = 0;
      for (const Vec3& normal : laterNormals_) rate += std::abs(dot(normal, direction));
      sum += rate;
      squares += rate * rate;
    }
    return sum > 0 ? kDirections * squares / (sum * sum) - 1 : 0;
  }

  void listWalls() {
    std::vector<const Wall*> ranked;
    for (const Wall& wall : walls_) ranked.push_back(&wall);
    std::ranges::stable_sort(ranked, std::greater(), &Wall::hits);
    ranked.resize(std::min<size_t>(ranked.size(), Sums::maxWalls));
    sums_[Sums::wallCount] = static_cast<double>(ranked.size());
    for (size_t index = 0; index < ranked.size(); ++index) {
      double* row = &sums_[Sums::walls + index * layout::Wall::stride];
      ranked[index]->plane.normal.write(row + layout::Wall::normal);
      row[layout::Wall::offset] = ranked[index]->plane.offset;
    }
    // The specular part of what those walls reflect is carried by their early reflections.
    for (Bounce& bounce : bounces_) {
      if (bounce.wall >= 0 && std::ranges::find(ranked, &walls_[bounce.wall]) != ranked.end())
        bounce.heard = bounce.heard * bounce.scattering;
    }
  }

  // Casts a few shadow rays to the listener, from bounces picked in proportion to the energy that they would bring.
  void connectToListener(int shadowRays) {
    double total = 0;
    for (const Bounce& bounce : bounces_) {
      rowOf(bounce.segment)[Row::heardInOpen] += bounce.heard.mid;
      total += bounce.heard.sum();
    }
    if (!(total > 1e-30) || shadowRays < 1) return;
    std::vector<const Bounce*> bySegment;
    bySegment.reserve(bounces_.size());
    for (int segment = 0; bySegment.size() < bounces_.size(); ++segment) {
      for (const Bounce& bounce : bounces_) {
        if (bounce.segment == segment) bySegment.push_back(&bounce);
      }
    }
    SystematicSampler sampler(total, shadowRays, random_.next());
    for (const Bounce* next : bySegment) {
      const Bounce& bounce = *next;
      const double picked = sampler.pick(bounce.heard.sum());
      if (picked == 0) continue;
      const Ray ray = Ray::between(listener_, bounce.point);
      if (caster_.closest(ray, ignoredBody_)) continue;
      const Bands heard = bounce.heard * (picked / bounce.heard.sum());
      double* row = rowOf(bounce.segment);
      heard.addTo(row + Row::heard);
      (ray.direction * heard.mid).addTo(row + Row::direction);
      row[Row::heardMetres] += heard.mid * (bounce.metres + ray.length);
    }
  }

  // An even sample of the last bounces. Returns how many there are.
  int listEnds(std::span<double> ends) const {
    const size_t count = std::min(ends.size() / 3, ends_.size());
    for (size_t index = 0; index < count; ++index) ends_[index * ends_.size() / count].write(&ends[3 * index]);
    return static_cast<int>(count);
  }

 private:
  struct Wall {
    Plane plane;
    int hits = 0;
  };
  struct Bounce {
    Vec3 point;
    Bands heard, scattering;
    double metres;
    int segment;
    // The index of its wall, for a first segment. Else negative.
    int wall;
  };

  double* rowOf(int segment) { return &sums_[kFirstSegment + segment * Row::stride]; }

  int countWallHit(const Vec3& normal, const Vec3& point) {
    auto wall = std::ranges::find_if(walls_, [&](const Wall& it) { return isSamePlane(it.plane, normal, point); });
    if (wall == walls_.end()) wall = walls_.insert(wall, {{normal, dot(normal, point)}});
    ++wall->hits;
    return static_cast<int>(wall - walls_.begin());
  }

  void follow(Ray ray, int segments, double share, RoomEstimate& estimate) {
    Bands energy = Bands::all(1);
    double metres = 0;
    for (int segment = 0; segment < segments; ++segment) {
      double* row = rowOf(segment);
      ++row[Row::rays];
      const SurfaceHit hit = caster_.closest(ray, ignoredBody_);
      if (!hit) return estimate.addEscape(segment);
      if (segment == 1) sums_[Sums::cubicMetres] += metres * metres * metres;
      const Part& part = *hit.part;
      metres += hit.metres;
      const Bands kept = part.reflectance * airTransmission(air_, hit.metres);
      estimate.addSegment(segment, hit.metres, kept);
      energy = energy * kept;
      ++row[Row::hits];
      row[Row::metres] += hit.metres;
      row[Row::squareMetres] += hit.metres * hit.metres;
      part.reflectance.addTo(row + Row::reflectance);
      part.scattering.addTo(row + Row::scattering);
      energy.addTo(row + Row::energy);

      const Vec3 point = hit.pointAbove(ray);
      const double nearest = kNearestShareOfSegment * hit.metres;
      const auto spreadTo = [&](const Vec3& place, double away) {
        const double softened = away * away + nearest * nearest + 1e-6;
        return share * 4 * std::max(0.0, dot(place - point, hit.normal)) / (softened * std::sqrt(softened));
      };
      const double back = distance(origin_, point), away = distance(listener_, point);
      const Bands heard = energy * airTransmission(air_, away) * spreadTo(listener_, away);
      row[Row::heardAtOrigin] += energy.mid * std::exp(static_cast<float>(-air_.mid * back)) * spreadTo(origin_, back);
      const int wall = segment == 0 ? countWallHit(hit.normal, ray.at(hit.metres)) : -1;
      bounces_.push_back({point, heard, part.scattering, metres, segment, wall});
      if (segment > 0) laterNormals_.push_back(hit.normal);
      if (segment + 1 == segments) ends_.push_back(point);
      ray = {point, random_.lambertDirection(hit.normal)};
    }
  }

  const RayCaster& caster_;
  std::span<double> sums_;
  Vec3 origin_, listener_;
  Bands air_;
  int32_t ignoredBody_;
  Random random_;
  std::vector<Wall> walls_;
  std::vector<Bounce> bounces_;
  std::vector<Vec3> ends_, laterNormals_;
};

}  // namespace

int traceProbe(const RayCaster& caster, std::span<const double> query, std::span<double> sums, std::span<double> ends) {
  const double rays = query[Query::rays], segments = query[Query::bounces];
  if (!(rays >= 1 && rays <= 65536 && segments >= 1 && segments <= kMaxProbeBounces))
    throw std::invalid_argument("a probe has 1 to 65536 rays and 1 to " + std::to_string(kMaxProbeBounces) +
                                " bounces");
  if (sums.size() < kFirstSegment + segments * Row::stride)
    throw std::invalid_argument("there is no room for the probe's sums");
  std::ranges::fill(sums, 0);
  sums[Sums::isBuried] =
      caster.isBuried(Vec3::read(&query[Query::origin]), static_cast<int32_t>(query[Query::ignoredBody]));
  if (sums[Sums::isBuried] != 0) return 0;
  ProbeTracer tracer(caster, query, sums);
  tracer.trace(static_cast<int>(rays), static_cast<int>(segments));
  sums[Sums::directionSpread] = tracer.directionSpread();
  tracer.listWalls();
  tracer.connectToListener(static_cast<int>(query[Query::shadowRays]));
  return tracer.listEnds(ends);
}

}  // namespace earshot::rays
