#include "propagation/probe/probe.h"

#include "geometry/sampling.h"
#include "layouts.h"
#include "propagation/reverb/room_estimate.h"

namespace earshot::rays {
namespace {

namespace Query = layout::ProbeQuery;
namespace Sums = layout::Probe;
namespace Row = layout::ProbeLeg;

constexpr int kFirstLeg = Sums::walls + Sums::maxWalls * layout::Wall::stride;
// A bounce stands for a patch of wall, so it never counts as nearer to the listener than this share of its leg.
constexpr double kNearestShareOfLeg = 0.15;

class Prober {
 public:
  Prober(const Space& space, std::span<const double> query, std::span<double> sums)
      : space_(space),
        sums_(sums),
        origin_(Vec3::read(&query[Query::origin])),
        listener_(Vec3::read(&query[Query::listener])),
        air_(Bands::read(&query[Query::airPerMetre])),
        ignoredBody_(static_cast<int32_t>(query[Query::ignoredBody])),
        random_(static_cast<uint64_t>(query[Query::seed])) {}

  void trace(int rays, int legs) {
    const Transform rotation = random_.rotation();
    bounces_.reserve(rays * legs);
    Reverberation reverberation(rays * legs);
    for (int index = 0; index < rays; ++index)
      follow({origin_, rotation.turn(fanDirection(index, rays))}, legs, 1.0 / rays, reverberation);
    reverberation.energy().write(&sums_[Sums::reverberantEnergy]);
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
    // What those walls mirror is carried by their echoes.
    for (Bounce& bounce : bounces_) {
      if (bounce.wall >= 0 && std::ranges::find(ranked, &walls_[bounce.wall]) != ranked.end())
        bounce.heard = bounce.heard * bounce.scattering;
    }
  }

  // Casts a few rays, from bounces picked by what they would give.
  void join(int shadowRays) {
    double total = 0;
    for (const Bounce& bounce : bounces_) {
      rowOf(bounce.leg)[Row::heardInOpen] += bounce.heard.mid;
      total += bounce.heard.sum();
    }
    if (!(total > 1e-30) || shadowRays < 1) return;
    std::vector<const Bounce*> byLeg;
    byLeg.reserve(bounces_.size());
    for (int leg = 0; byLeg.size() < bounces_.size(); ++leg) {
      for (const Bounce& bounce : bounces_) {
        if (bounce.leg == leg) byLeg.push_back(&bounce);
      }
    }
    const double step = total / shadowRays;
    double owed = step * random_.next();
    for (const Bounce* next : byLeg) {
      const Bounce& bounce = *next;
      owed += bounce.heard.sum();
      if (owed < step || bounce.heard.sum() == 0) continue;
      const double picks = std::floor(owed / step);
      owed -= picks * step;
      const Ray ray = Ray::between(listener_, bounce.point);
      if (space_.closest(ray, ignoredBody_)) continue;
      const Bands heard = bounce.heard * (picks * step / bounce.heard.sum());
      double* row = rowOf(bounce.leg);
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
    int leg;
    // Of a first leg; else negative.
    int wall;
  };

  double* rowOf(int leg) { return &sums_[kFirstLeg + leg * Row::stride]; }

  int noteWall(const Vec3& normal, const Vec3& point) {
    auto wall = std::ranges::find_if(walls_, [&](const Wall& it) { return isSamePlane(it.plane, normal, point); });
    if (wall == walls_.end()) wall = walls_.insert(wall, {{normal, dot(normal, point)}});
    ++wall->hits;
    return static_cast<int>(wall - walls_.begin());
  }

  void follow(Ray ray, int legs, double share, Reverberation& reverberation) {
    Bands energy = Bands::all(1);
    double metres = 0;
    for (int leg = 0; leg < legs; ++leg) {
      double* row = rowOf(leg);
      ++row[Row::rays];
      const Touch touch = space_.closest(ray, ignoredBody_);
      if (!touch) return reverberation.addEscape(leg);
      if (leg == 1) sums_[Sums::cubicMetres] += metres * metres * metres;
      const Part& part = *touch.part;
      metres += touch.metres;
      const Bands kept = part.reflectance * throughAir(air_, touch.metres);
      reverberation.addLeg(leg, touch.metres, kept);
      energy = energy * kept;
      ++row[Row::hits];
      row[Row::metres] += touch.metres;
      row[Row::squareMetres] += touch.metres * touch.metres;
      part.reflectance.addTo(row + Row::reflectance);
      part.scattering.addTo(row + Row::scattering);
      energy.addTo(row + Row::energy);

      const Vec3 point = touch.pointAbove(ray);
      const double nearest = kNearestShareOfLeg * touch.metres;
      const auto spreadTo = [&](const Vec3& place, double away) {
        const double softened = away * away + nearest * nearest + 1e-6;
        return share * 4 * std::max(0.0, dot(place - point, touch.normal)) / (softened * std::sqrt(softened));
      };
      const double back = distance(origin_, point), away = distance(listener_, point);
      const Bands heard = energy * throughAir(air_, away) * spreadTo(listener_, away);
      row[Row::heardAtOrigin] += energy.mid * std::exp(static_cast<float>(-air_.mid * back)) * spreadTo(origin_, back);
      const int wall = leg == 0 ? noteWall(touch.normal, ray.at(touch.metres)) : -1;
      bounces_.push_back({point, heard, part.scattering, metres, leg, wall});
      if (leg + 1 == legs) ends_.push_back(point);
      ray = {point, random_.scattered(touch.normal)};
    }
  }

  const Space& space_;
  std::span<double> sums_;
  Vec3 origin_, listener_;
  Bands air_;
  int32_t ignoredBody_;
  Random random_;
  std::vector<Wall> walls_;
  std::vector<Bounce> bounces_;
  std::vector<Vec3> ends_;
};

}  // namespace

int probeSpace(const Space& space, std::span<const double> query, std::span<double> sums, std::span<double> ends) {
  const double rays = query[Query::rays], legs = query[Query::bounces];
  if (!(rays >= 1 && rays <= 65536 && legs >= 1 && legs <= kMostProbeBounces))
    throw std::invalid_argument("a probe has 1 to 65536 rays and 1 to 16 bounces");
  if (sums.size() < kFirstLeg + legs * Row::stride)
    throw std::invalid_argument("there is no room for the probe's sums");
  std::ranges::fill(sums, 0);
  sums[Sums::isBuried] =
      space.isBuried(Vec3::read(&query[Query::origin]), static_cast<int32_t>(query[Query::ignoredBody]));
  if (sums[Sums::isBuried] != 0) return 0;
  Prober prober(space, query, sums);
  prober.trace(static_cast<int>(rays), static_cast<int>(legs));
  prober.listWalls();
  prober.join(static_cast<int>(query[Query::shadowRays]));
  return prober.listEnds(ends);
}

}  // namespace earshot::rays
