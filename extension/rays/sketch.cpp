// So few rays would seldom find a doorway by chance. So they are followed space by space, with a share of the rays for
// each however little energy it gets, and aimed from each space at the opening to the next (next-event estimation).
#include "rays/sketch.h"

#include "rays/crossing.h"
#include "rays/echogram.h"
#include "rays/openings.h"
#include "rays/reflections.h"

namespace earshot::rays {
namespace {

constexpr size_t kMostOpenings = 3, kMostWalls = 2;
// In each space, the rays of the first bounce and of the last. Later bounces are a geometric series of the last ones.
constexpr int kFirstRays = 64, kLastRays = 24, kBounces = 18, kSeriesBounces = 11;
constexpr float kMostKeptPerBounce = 0.995f;
constexpr int kAimedRays = 96, kAimedFromSource = 12, kWallRays = 24, kListenerRays = 96, kEarlierListenerRays = 24;
// How likely a point in an earlier space is to see the listener, where its line misses the opening.
constexpr double kSightOdds = 0.02;
// A bounce stands for a patch of wall, so no listener is nearer to it than this.
constexpr double kPatchMetres = 0.3;
constexpr double kLeastAimedArea = 0.05;
constexpr double kLookAheadMetres = 2, kNearGoalMetres = 6;
constexpr double kLeastDue = 0.4, kMostDue = 2.5, kMostSurplus = 1.25;
constexpr double kThickestWallMetres = 6;
constexpr double kSmallestMirrorArea = 0.2;

struct Particle {
  Ray ray;
  // On the scale where direct sound has 1 / distance².
  Bands energy;
  int order = 0;
};

struct Bounce {
  Vec3 point, normal, incoming;
  Bands arriving, reflectance;
  // Of what is reflected, the share that no tap carries.
  Bands untapped = Bands::all(1);
  int order = 0;

  // Towards a point, by Lambert's law, per square metre there. `area` is of the larger of the two ends.
  double spreadTo(const Vec3& to, double area) const {
    const Vec3 line = to - point;
    const double squared = dot(line, line), height = dot(line, normal);
    return height > 0 ? height / std::sqrt(squared) / (kPi * squared + area) : 0;
  }
};

float weightOf(const Bands& energy) { return energy.mid + 0.1f * energy.low; }

// Systematic sampling. `take` gets each index that is picked, and one over its expected number of picks.
template <typename Take>
void pick(std::span<const double> weights, int count, Random& random, const Take& take) {
  double total = 0;
  for (const double weight : weights) total += weight;
  if (!(total > 1e-30 && std::isfinite(total))) return;
  const double step = total / count;
  double owed = step * random.next();
  for (size_t index = 0; index < weights.size(); ++index) {
    for (owed += weights[index]; owed >= step; owed -= step) take(index, step / weights[index]);
  }
}

template <typename Item, typename Weigh>
std::vector<double> weightsOf(std::span<const Item> items, const Weigh& weigh) {
  std::vector<double> weights(items.size());
  std::ranges::transform(items, weights.begin(), weigh);
  return weights;
}

class Sketch {
 public:
  Sketch(const World& world, const Pair& pair) : view_(pair.viewOf(world)), pair_(pair) {}

  Bands trace(std::span<const Opening> openings, size_t walls) {
    const size_t spaces = 1 + std::max(openings.size(), walls);
    rayShare_ = spaces > 2 ? 2.0 / static_cast<double>(spaces) : 1;
    const Transform askew = random_.rotation();
    std::vector<Particle> entering;
    for (int index = 0; index < kFirstRays; ++index)
      entering.push_back(
          {{pair_.source, askew.turn(fanDirection(index, kFirstRays))}, Bands::all(4 * kPi / kFirstRays)});
    Bands energy;
    std::vector<Bounce> radiating;
    for (size_t space = 0; space < spaces; ++space) {
      const bool isLast = space + 1 == spaces;
      const Opening* opening = space < openings.size() ? &openings[space] : nullptr;
      std::vector<Particle> leaving;
      std::vector<Bounce> bounces = follow(std::move(entering), opening, space == 0, leaving);
      if (opening) aimAt(*opening, bounces, space == 0, leaving);
      const std::vector<Bounce> earlier = std::exchange(radiating, {});
      if (walls > 0 && !isLast) radiating = passWalls(bounces, leaving);
      bounces.insert(bounces.end(), earlier.begin(), earlier.end());
      energy = energy + energyAtListener(bounces, opening, isLast);
      entering = std::move(leaving);
    }
    return energy;
  }

  // The first surface along each of some rays from the listener and from the source.
  std::vector<Chain> mirrors;

  void noteMirror(const Hit& hit) {
    if (!hit || hit.instance->mesh->surfaces[hit.surface].area < kSmallestMirrorArea) return;
    mirrors.emplace_back().extend({hit.instance->piece->id, hit.surface});
  }

 private:
  Ray lineToListener(const Bounce& bounce) const { return Ray::between(bounce.point, pair_.listener); }

  Bands energyAtListener(std::span<const Bounce> bounces, const Opening* opening, bool isLastSpace) {
    const auto unhidden = [&](const Bounce& bounce) {
      const double spread = bounce.spreadTo(pair_.listener, kPi * kPatchMetres * kPatchMetres);
      return bounce.arriving * bounce.reflectance * bounce.untapped * spread;
    };
    const auto weights = weightsOf(bounces, [&](const Bounce& bounce) {
      return weightOf(unhidden(bounce)) * (opening && !opening->metresAlong(lineToListener(bounce)) ? kSightOdds : 1);
    });
    Bands energy;
    pick(weights, isLastSpace ? kListenerRays : kEarlierListenerRays, random_, [&](size_t index, double scale) {
      const Ray line = lineToListener(bounces[index]);
      if (!view_.isBlocked(line))
        energy = energy + unhidden(bounces[index]) * throughAir(pair_.airPerMetre, line.length) * scale;
    });
    return energy;
  }

  // Those that are heading for the goal are favoured, or none would get down a long corridor.
  std::vector<Particle> resampled(std::span<const Particle> particles, int count, const Vec3& goal) {
    std::vector<Particle> picked;
    picked.reserve(count);
    const auto weights = weightsOf(particles, [&](const Particle& it) {
      const double metres = distance(it.ray.at(kLookAheadMetres), goal) + kNearGoalMetres;
      return weightOf(it.energy) / (metres * metres);
    });
    double total = 0;
    for (const double weight : weights) total += weight;
    if (!(total > 1e-30 && std::isfinite(total))) return picked;
    // Copies of a ray fly together until one is scattered, so only those far off their due share are split or ended.
    double owed = random_.next();
    for (size_t index = 0; index < particles.size(); ++index) {
      const double due = weights[index] * count / total;
      const bool isNearDue = due > kLeastDue && due < kMostDue && std::ssize(particles) < count * kMostSurplus;
      const double copies = isNearDue ? 1 : due;
      for (owed += copies; owed >= 1; --owed) {
        picked.push_back(particles[index]);
        picked.back().energy = picked.back().energy * (1 / copies);
      }
    }
    return picked;
  }

  // The bounces of one space. What goes through its opening from a bounce or the source is left to `aimAt`, and what
  // flies on through it from an earlier space joins `leaving`.
  std::vector<Bounce> follow(std::vector<Particle> particles, const Opening* opening, bool isAtSource,
                             std::vector<Particle>& leaving) {
    std::vector<Bounce> bounces;
    std::vector<Particle> next;
    size_t seriesFrom = 0;
    Bands sent, kept;
    for (int generation = 0; generation < kBounces; ++generation) {
      const int count = std::max(kLastRays, 2 * kFirstRays / (generation + 2));
      if (generation > 0 || !isAtSource)
        particles =
            resampled(particles, static_cast<int>(count * rayShare_), opening ? opening->centre : pair_.listener);
      if (generation <= kBounces - kSeriesBounces) seriesFrom = bounces.size();
      const bool isCounted = generation >= 2;
      next.clear();
      for (const Particle& particle : particles) {
        const Ray& ray = particle.ray;
        const Hit hit = view_.closest(ray);
        if (particle.order == 0) noteMirror(hit);
        if (isCounted) sent = sent + particle.energy;
        if (const auto metres =
                opening ? opening->metresAlong({ray.origin, ray.direction, hit.metres}) : std::nullopt) {
          if (generation == 0 && !isAtSource)
            leaving.push_back({{ray.at(*metres), ray.direction}, particle.energy, particle.order});
          continue;
        }
        if (!hit) continue;
        const Part& part = hit.part();
        const Bands air = (pair_.airPerMetre * hit.metres).map([](float nepers) { return 1 / (1 + nepers); });
        const Bounce bounce{justBefore(ray, hit.metres),
                            hit.normalFacing(ray.direction),
                            ray.direction,
                            particle.energy * air,
                            part.reflectance,
                            particle.order == 0 ? part.scattering : Bands::all(1),
                            particle.order + 1};
        bounces.push_back(bounce);
        const bool scatters = random_.next() < part.scattering.mid;
        const Vec3 direction = scatters ? random_.scattered(bounce.normal) : mirrored(ray.direction, bounce.normal);
        next.push_back({{bounce.point, direction}, bounce.arriving * part.reflectance, bounce.order});
        if (isCounted) kept = kept + next.back().energy;
      }
      std::swap(particles, next);
    }
    if (particles.empty()) return bounces;
    const Bands series =
        (kept * sent.map([](float energy) { return energy > 1e-30f ? 1 / energy : 0; })).map([](float share) {
          return static_cast<float>(1 / (1 - std::pow(std::min(share, kMostKeptPerBounce), kSeriesBounces)));
        });
    for (Bounce& bounce : std::span(bounces).subspan(seriesFrom)) bounce.arriving = bounce.arriving * series;
    return bounces;
  }

  void aimAt(const Opening& opening, std::span<const Bounce> from, bool isAtSource, std::vector<Particle>& through) {
    const Vec3 side = perpendicular(opening.forwards), up = cross(side, opening.forwards);
    double turn = random_.next(), spread = random_.next();
    // `intensityTo` gives the energy per square metre at a point.
    const auto aim = [&](const Vec3& origin, int order, const auto& intensityTo) {
      turn = fraction(turn + kGoldenShare);
      spread = fraction(spread + std::numbers::sqrt2);
      const Vec3 offset = side * std::cos(2 * kPi * turn) + up * std::sin(2 * kPi * turn);
      const Vec3 target = opening.centre + offset * (Opening::kRadiusMetres * std::sqrt(spread));
      const Ray ray = Ray::between(origin, target);
      const double cosine = dot(ray.direction, opening.forwards);
      if (cosine > 0 && !view_.isBlocked(ray))
        through.push_back({{target, ray.direction}, intensityTo(target) * (Opening::kArea * cosine), order});
    };
    for (int index = 0; isAtSource && index < kAimedFromSource; ++index) {
      aim(pair_.source, 0, [&](const Vec3& to) {
        return Bands::all(1) * (1 / (dot(to - pair_.source, to - pair_.source) + 0.1) / kAimedFromSource);
      });
    }
    const auto weights = weightsOf(from, [&](const Bounce& bounce) {
      const Vec3 line = opening.centre - bounce.point;
      const double squared = dot(line, line) + Opening::kArea;
      const double height =
          dot(line, bounce.normal) + Opening::kRadiusMetres * length(cross(bounce.normal, opening.forwards));
      return weightOf(bounce.arriving * bounce.reflectance) * std::max(height, 0.0) *
             std::max(dot(line, opening.forwards) - 0.05, 0.0) / (squared * squared);
    });
    pick(weights, kAimedRays, random_, [&](size_t index, double scale) {
      const Bounce& bounce = from[index];
      aim(bounce.point, bounce.order, [&](const Vec3& to) {
        return bounce.arriving * bounce.reflectance * (bounce.spreadTo(to, kLeastAimedArea) * scale);
      });
    });
  }

  // The far face of a wall radiates, so it counts as a bounce too.
  std::vector<Bounce> passWalls(std::span<const Bounce> from, std::vector<Particle>& through) {
    const auto weights = weightsOf(from, [&](const Bounce& bounce) {
      const Vec3 line = pair_.listener - bounce.point;
      return dot(line, bounce.normal) < 0 && bounce.order > 1 ? weightOf(bounce.arriving) / (length(line) + 2) : 0;
    });
    std::vector<Bounce> beyond;
    pick(weights, kWallRays, random_, [&](size_t index, double scale) {
      const Bounce& bounce = from[index];
      const Ray ray{bounce.point, bounce.incoming, kThickestWallMetres};
      const auto wall = firstWall(view_, ray);
      if (!wall) return;
      const Bands energy = bounce.arriving * smaller(wall->energy, Bands::all(1) - bounce.reflectance) * scale;
      const Vec3 point = ray.at(wall->exitMetres + kSealMetres);
      through.push_back({{point, ray.direction}, energy, bounce.order});
      beyond.push_back({point, -bounce.normal, ray.direction, energy, Bands::all(1)});
    });
    return beyond;
  }

  View view_;
  const Pair& pair_;
  Random random_{1};
  double rayShare_ = 1;
};

size_t wallsBetween(const View& view, const Pair& pair) {
  Ray line = Ray::between(pair.source, pair.listener);
  size_t count = 0;
  for (std::optional<Wall> wall; count < kMostWalls && (wall = firstWall(view, line)); ++count) {
    const double passed = wall->exitMetres + kTouchMetres;
    line = {line.at(passed), line.direction, line.length - passed};
  }
  return count;
}

}  // namespace

int sketchReflections(const World& world, const Pair& pair, std::span<const Vec3> way, std::span<double> taps,
                      std::span<double> late) {
  const View view = pair.viewOf(world);
  std::vector<Opening> openings = findOpenings(view, way);
  openings.resize(std::min(openings.size(), kMostOpenings));
  Sketch sketch(world, pair);
  (isBuried(view, pair.source) ? Bands{} : sketch.trace(openings, wallsBetween(view, pair))).write(late.data());
  for (int index = 0; index < kFirstRays / 2; ++index)
    sketch.noteMirror(view.closest({pair.listener, fanDirection(index, kFirstRays / 2)}));

  std::array<double, layout::Waypoint::stride> past{};
  pair.source.write(&past[layout::Waypoint::position]);
  std::array<double, kEchogramSize> folded{};
  const ChainSet chains({}, {}, sketch.mirrors, {0, sketch.mirrors.size()});
  const int count = solveReflections(world, chains, pair, past, {taps, 0, folded, {}, {}});
  for (size_t at = layout::Echogram::bins; at < kEchogramSize; ++at)
    late[(at - layout::Echogram::bins) % 3] += folded[at];
  return count;
}

}  // namespace earshot::rays
