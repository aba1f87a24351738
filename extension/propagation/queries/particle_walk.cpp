#include "propagation/queries/particle_walk.h"

#include "propagation/direct/walls.h"
#include "propagation/queries/direction_guide.h"

namespace earshot::rays {
namespace {

// Generations of bounces in a space, and more for each mean free path between its entry and its goal. More leave less
// to the series that stands for the rest, and fewer rays for each.
constexpr double kFewestGenerations = 8;
constexpr double kGenerationsPerFreePath = 2;
constexpr int kMostGenerations = 32;
// The first generations give the mean free path.
constexpr int kMeasuredGenerations = 3;
// The series then gives at most 15 dB, however few rays have met an absorber.
constexpr float kMostKeptBySeries = 0.97f;
// The share of a walk's rays that leave the source. In the open, most are lost to the sky at once.
constexpr double kEmittedShare = 0.18;
constexpr double kEmittedShareInTheOpen = 0.4;
// A generation has no fewer rays than this, nor a smaller share of those of the one before.
constexpr int kFewestRays = 8;
constexpr double kLeastRatio = 0.4;
// The share of directions that the guide draws. More find a far goal better, and the way round by a wall behind worse.
constexpr double kGuidedInTheOpen = 0.6, kGuidedIndoors = 0.25;
// Within this many mean free paths of the goal, all rays matter alike. At 1.5, their weights grow too uneven.
constexpr double kNearFreePaths = 3.5;
// A mirrored ray is judged by where it will be this many legs on.
constexpr double kLegsAhead = 1;

DirectionGuide guideAt(const Walk& walk, const Vec3& point) {
  const bool isRing = walk.isInTheOpen && !(walk.exit && walk.exit->isFramed);
  return {isRing ? DirectionGuide::Form::ring : DirectionGuide::Form::lobe, unit(walk.goal - point)};
}

class Walker {
 public:
  Walker(TraceContext& context, const Walk& walk, std::vector<Bounce>& bounces)
      : context_(context), walk_(walk), bounces_(bounces), goalMetres_(distance(walk.entry, walk.goal)) {}

  std::vector<Particle> follow(std::vector<Particle> particles) {
    bounces_.reserve(bounces_.size() + particles.size() + static_cast<size_t>(walk_.rays) +
                     kMostGenerations * kFewestRays);
    particles.reserve(static_cast<size_t>(walk_.rays));
    double raysLeft = walk_.rays;
    size_t firstHalf = 0;
    Bands keptBySecondHalf = Bands::all(1);
    for (int generation = 0; !particles.empty(); ++generation) {
      const size_t first = bounces_.size();
      const Bands kept = advance(particles);
      raysLeft -= static_cast<double>(particles.size());
      if (!(weightOf(kept) > 0)) break;
      const std::span<const Bounce> fresh = std::span(bounces_).subspan(first);
      if (generation < kMeasuredGenerations) measure(fresh);
      if (generation == generations_ / 2) firstHalf = first;
      if (generation >= generations_ / 2) keptBySecondHalf = keptBySecondHalf * kept;
      const int left = generations_ - 1 - generation;
      if (left == 0) {
        addLaterGenerations(std::span(bounces_).subspan(firstHalf), keptBySecondHalf);
        break;
      }
      // The rays that are left are shared out as the energy will be.
      const double ratio = std::clamp<double>(kept.mid, kLeastRatio, 0.999);
      rebound(fresh, std::max<double>(kFewestRays, raysLeft * (1 - ratio) / (1 - std::pow(ratio, left))), particles);
    }
    return std::move(passed_);
  }

 private:
  // Returns the share of their energy that is reflected.
  Bands advance(std::span<const Particle> particles) {
    Bands sent, reflected;
    for (const Particle& particle : particles) {
      sent = sent + particle.energy;
      reflected = reflected + fly(particle);
    }
    if (!(weightOf(reflected) > 1e-25f)) return {};
    return reflected * sent.map([](float energy) { return energy > 1e-30f ? 1 / energy : 0; });
  }

  Bands fly(const Particle& particle) {
    const Hit hit = context_.view.closest(particle.ray);
    const Ray leg{particle.ray.origin, particle.ray.direction, hit.metres};
    const Vec3 point = justBefore(leg, hit.metres);
    const Opening* exit = walk_.exit;
    if (const auto metres = exit ? exit->metresAlong(leg) : std::nullopt; metres && !exit->stopsAt(point)) {
      if (!particle.isAimed) {
        passed_.push_back(
            {{leg.at(*metres), leg.direction}, particle.energy * context_.leftByAir(*metres), particle.image, false});
      }
      return {};
    }
    if (!hit) return {};
    const Part& part = hit.part();
    const Vec3 normal = hit.normalFacing(leg.direction);
    const Bands arriving = particle.energy * context_.leftByAir(hit.metres), reflected = arriving * part.reflectance;
    bounces_.push_back({point, normal, mirrored(leg.direction, normal), arriving, reflected * part.scattering,
                        reflected * (Bands::all(1) - part.scattering), particle.image,
                        context_.chains.after(particle.image, hit, leg), static_cast<float>(hit.metres), &part});
    return reflected;
  }

  // The mean free path sets the scale of the space.
  void measure(std::span<const Bounce> bounces) {
    for (const Bounce& bounce : bounces) {
      weightedMetres_ += bounce.legMetres * weightOf(bounce.arriving);
      weight_ += weightOf(bounce.arriving);
    }
    const double freePath = std::max(weightedMetres_ / weight_, kTouchMetres), freePaths = goalMetres_ / freePath;
    nearSquared_ = kNearFreePaths * kNearFreePaths * freePath * freePath;
    generations_ =
        static_cast<int>(std::min<double>(kFewestGenerations + kGenerationsPerFreePath * freePaths, kMostGenerations));
  }

  // A geometric series, in which the second half of the generations repeats for ever.
  static void addLaterGenerations(std::span<Bounce> secondHalf, const Bands& kept) {
    const Bands series = kept.map([](float part) { return 1 / (1 - std::min(part, kMostKeptBySeries)); });
    for (Bounce& bounce : secondHalf) {
      for (Bands* energy : {&bounce.arriving, &bounce.scattered, &bounce.mirrored}) *energy = *energy * series;
    }
  }

  // Those that are heading for the goal are favoured, or none would get down a long corridor. Those that have strayed
  // beyond the entry may yet come back, so they matter no less for straying further.
  double importanceAt(const Vec3& point) const {
    const Vec3 offset = point - walk_.goal;
    const double nearness = nearSquared_ / (std::min(dot(offset, offset), goalMetres_ * goalMetres_) + nearSquared_);
    return nearness * nearness;
  }

  double mirroredWeight(const Bounce& it) const {
    const double ahead = std::min(kLegsAhead * it.legMetres, std::max(dot(walk_.goal - it.point, it.onwards), 1.0));
    return weightOf(it.mirrored) * importanceAt(it.point + it.onwards * ahead);
  }

  // About `count` rays for the bounces. Each may be mirrored once, and scattered many times.
  void rebound(std::span<const Bounce> bounces, double count, std::vector<Particle>& particles) {
    particles.clear();
    const size_t size = bounces.size();
    const auto weigh = [&](size_t index) {
      if (index < size) return mirroredWeight(bounces[index]);
      return weightOf(bounces[index - size].scattered) * importanceAt(bounces[index - size].point);
    };
    for (const auto& [index, times, due] : context_.resampler.pick(2 * size, count, weigh)) {
      if (index < size) {
        const Bounce& it = bounces[index];
        particles.push_back({{it.point, it.onwards}, it.mirrored * (1 / std::min(due, 1.f)), it.image});
      } else {
        for (int time = 0; time < times; ++time) scatter(bounces[index - size], 1 / due, particles);
      }
    }
  }

  // In the open, Lambert's law is mixed with the guide by the balance heuristic (Veach).
  void scatter(const Bounce& it, double scale, std::vector<Particle>& particles) {
    Random& random = context_.random;
    if (!walk_.isInTheOpen) return particles.push_back({{it.point, random.scattered(it.normal)}, it.scattered * scale});
    const DirectionGuide guide = guideAt(walk_, it.point);
    const double lot = random.next();
    const Vec3 direction =
        lot < kGuidedInTheOpen ? guide.direction(lot / kGuidedInTheOpen, random.next()) : random.scattered(it.normal);
    const double lambert = dot(direction, it.normal) / kPi;
    if (lambert <= 0) return;
    const double density = (1 - kGuidedInTheOpen) * lambert + kGuidedInTheOpen * guide.density(direction);
    particles.push_back({{it.point, direction}, it.scattered * (scale * lambert / density)});
  }

  TraceContext& context_;
  const Walk& walk_;
  std::vector<Bounce>& bounces_;
  const double goalMetres_;
  std::vector<Particle> passed_;
  double weightedMetres_ = 0, weight_ = 0;
  double nearSquared_ = 0;
  int generations_ = kMostGenerations;
};

}  // namespace

std::vector<Particle> emit(TraceContext& context, const Walk& walk) {
  const DirectionGuide guide = guideAt(walk, walk.entry);
  const int count = static_cast<int>(walk.rays * (walk.isInTheOpen ? kEmittedShareInTheOpen : kEmittedShare));
  const int guided = static_cast<int>(count * (walk.isInTheOpen ? kGuidedInTheOpen : kGuidedIndoors));
  const int even = count - guided;
  const Transform askew = context.random.rotation();
  const double turn = context.random.next();
  std::vector<Particle> particles;
  particles.reserve(count);
  for (int index = 0; index < count; ++index) {
    const Vec3 direction = index < even
                               ? askew.turn(fanDirection(index, even))
                               : guide.direction((index - even + 0.5) / guided, fraction(turn + index * kGoldenShare));
    const double density = even / (4 * kPi) + guided * guide.density(direction);
    particles.push_back({{walk.entry, direction}, Bands::all(static_cast<float>(1 / density)), Image{}});
  }
  return particles;
}

std::vector<Particle> follow(TraceContext& context, const Walk& walk, Population& space) {
  return Walker(context, walk, space.bounces).follow(std::move(space.entering));
}

}  // namespace earshot::rays
