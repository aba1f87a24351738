// Bounces a space's rays, resamples them after each generation, and extrapolates the generations that are not traced.
#include "propagation/routes/particle_walk.h"

#include "propagation/direct/walls.h"
#include "propagation/routes/direction_guide.h"

namespace earshot::rays {
namespace {

// A specular ray is judged at least this far along its way. Chosen by hand. Less favours rays that lead away from the
// goal.
constexpr double kMinAheadMetres = 1;
// The share of energy that a generation keeps stays under 1, where the sum of its series would divide by zero.
constexpr double kMaxRatio = 0.999;
// Generations of bounces in a space: a base, more for each mean free path between its entry and its goal, and a limit.
// All were chosen by hand. More leave less to the series that stands for the rest, and fewer rays for each.
constexpr double kMinGenerations = 6;
constexpr double kGenerationsPerFreePath = 2;
constexpr int kMaxGenerations = 32;
// This many first generations give the mean free path. Chosen by hand. Fewer are swayed by what is next to the entry.
constexpr int kMeasuredGenerations = 3;
// The most energy that the series may keep per repeat. It then gives at most 15 dB, however few rays have hit an
// absorber. Chosen by hand. Less understates very live rooms.
constexpr float kMaxKeptBySeries = 0.97f;
// The share of a walk's rays that leave the source. In the open, most are lost to the sky at once. Both were chosen by
// hand. More leave fewer for the later generations.
constexpr double kEmittedShare = 0.18;
constexpr double kEmittedShareInTheOpen = 0.4;
// A generation has no fewer rays than this, nor a smaller share of those of the one before. Both were chosen by hand.
// More steady the late generations of a dead room, at the cost of the early ones.
constexpr int kMinRays = 8;
constexpr double kMinRatio = 0.4;
// The share of directions that the guide draws. More find a far goal better, and the way round by a wall behind worse.
// Both were chosen by hand.
constexpr double kGuidedInTheOpen = 0.4, kGuidedIndoors = 0.25;
// Within this many mean free paths of the goal, all rays matter alike. Chosen by hand. At 1.5, their weights grow too
// uneven; more steers too few down a long corridor.
constexpr double kNearFreePaths = 3.5;
// A specular ray is judged by where it will be this many segments on. Chosen by hand. More favours rays that are aimed
// at the goal, though a wall may turn them first.
constexpr double kSegmentsAhead = 1;

DirectionGuide guideAt(const Walk& walk, const Vec3& point) {
  const bool isRing = walk.isInTheOpen && !(walk.exit && walk.exit->isFramed);
  return {isRing ? DirectionGuide::Distribution::ring : DirectionGuide::Distribution::lobe,
          normalized(walk.goal - point)};
}

class ParticleWalker {
 public:
  ParticleWalker(TraceContext& context, const Walk& walk, SpaceParticles& space)
      : context_(context),
        walk_(walk),
        bounces_(space.bounces),
        repetition_(space.repetition),
        goalMetres_(distance(walk.entry, walk.goal)) {}

  std::vector<Particle> follow(std::vector<Particle> particles) {
    bounces_.reserve(bounces_.size() + particles.size() + static_cast<size_t>(walk_.rays) + kMaxGenerations * kMinRays);
    particles.reserve(static_cast<size_t>(walk_.rays));
    for (Particle& particle : particles) particle.timing = {};
    double raysLeft = walk_.rays;
    size_t firstHalf = 0;
    Repetition secondHalf{0, Octaves::all(1)};
    for (int generation = 0; !particles.empty(); ++generation) {
      const size_t first = bounces_.size();
      Octaves sent, reflected;
      for (const Particle& particle : particles) {
        sent = sent + particle.energy;
        reflected = reflected + traceSegment(particle, generation);
      }
      raysLeft -= static_cast<double>(particles.size());
      if (!(weightOf(reflected) > 1e-25f)) break;
      const Octaves kept = reflected * sent.map([](float energy) { return energy > 1e-30f ? 1 / energy : 0; });
      const std::span<const Bounce> newest = std::span(bounces_).subspan(first);
      if (generation < kMeasuredGenerations) measure(newest);
      if (generation == generations_ / 2) firstHalf = first;
      if (generation >= generations_ / 2)
        secondHalf = {secondHalf.metres + meanMetresOf(newest), secondHalf.kept * kept};
      const int generationsLeft = generations_ - 1 - generation;
      if (generationsLeft == 0) {
        addLaterGenerations(std::span(bounces_).subspan(firstHalf), secondHalf);
        break;
      }
      // The rays that are left are shared out as the energy will be.
      const double ratio = std::clamp<double>(weightOf(reflected) / weightOf(sent), kMinRatio, kMaxRatio);
      resample(newest, std::max<double>(kMinRays, raysLeft * (1 - ratio) / (1 - std::pow(ratio, generationsLeft))),
               particles);
    }
    return std::move(passed_);
  }

 private:
  // Returns the energy that is reflected.
  Octaves traceSegment(const Particle& particle, int generation) {
    const Hit hit = context_.view.closest(particle.ray);
    const Ray segment{particle.ray.origin, particle.ray.direction, hit.metres};
    const Vec3 point = justBefore(segment, hit.metres);
    const Opening* exit = walk_.exit;
    if (const auto metres = exit ? exit->metresAlong(segment) : std::nullopt; metres && !exit->stopsAt(point)) {
      if (!particle.isAimed) {
        passed_.push_back({{segment.at(*metres), segment.direction},
                           particle.energy * context_.airFactor(*metres),
                           particle.timing.after(*metres),
                           particle.chainIndex,
                           false});
      }
      return {};
    }
    if (!hit) return {};
    const Part& part = hit.part();
    const Vec3 normal = hit.normalFacing(segment.direction);
    const Octaves arriving = particle.energy * context_.airFactor(hit.metres),
                  reflected = arriving * part.reflectanceOctaves;
    bounces_.push_back({point, normal, reflect(segment.direction, normal), arriving, reflected * part.scatteringOctaves,
                        reflected * (Octaves::all(1) - part.scatteringOctaves), particle.chainIndex,
                        context_.chains.after(particle.chainIndex, hit, segment), particle.timing.after(hit.metres),
                        static_cast<float>(hit.metres), generation, &part});
    return reflected;
  }

  // The mean free path sets the scale of the space.
  void measure(std::span<const Bounce> bounces) {
    for (const Bounce& bounce : bounces) {
      weightedMetres_ += bounce.segmentMetres * weightOf(bounce.arriving);
      weight_ += weightOf(bounce.arriving);
    }
    const double freePath = std::max(weightedMetres_ / weight_, kSameWallMetres), freePaths = goalMetres_ / freePath;
    nearSquared_ = kNearFreePaths * kNearFreePaths * freePath * freePath;
    generations_ =
        static_cast<int>(std::min<double>(kMinGenerations + kGenerationsPerFreePath * freePaths, kMaxGenerations));
  }

  static double meanMetresOf(std::span<const Bounce> bounces) {
    float metres = 0, total = 0;
    for (const Bounce& bounce : bounces) {
      const float weight = weightOf(bounce.arriving);
      metres += bounce.segmentMetres * weight;
      total += weight;
    }
    return metres / total;
  }

  // A geometric series, in which the second half of the generations repeats for ever.
  void addLaterGenerations(std::span<Bounce> secondHalf, const Repetition& measured) {
    repetition_ = {measured.metres, minPerOctave(measured.kept, Octaves::all(kMaxKeptBySeries))};
    const Octaves series = repetition_.kept.map([](float part) { return 1 / (1 - part); });
    for (Bounce& bounce : secondHalf) {
      for (Octaves* energy : {&bounce.arriving, &bounce.scattered, &bounce.specular}) *energy = *energy * series;
      bounce.timing.repeats = true;
    }
  }

  // Those that are heading for the goal are favoured, or none would get down a long corridor. Those that have strayed
  // beyond the entry may yet come back, so they matter no less for straying further.
  double importanceAt(const Vec3& point) const {
    const Vec3 offset = point - walk_.goal;
    const double nearness = nearSquared_ / (std::min(dot(offset, offset), goalMetres_ * goalMetres_) + nearSquared_);
    return nearness * nearness;
  }

  double specularWeight(const Bounce& it) const {
    const double ahead = std::min(kSegmentsAhead * it.segmentMetres,
                                  std::max(dot(walk_.goal - it.point, it.specularDirection), kMinAheadMetres));
    return weightOf(it.specular) * importanceAt(it.point + it.specularDirection * ahead);
  }

  // About `count` rays for the bounces. Each may be reflected specularly once, and scattered many times.
  void resample(std::span<const Bounce> bounces, double count, std::vector<Particle>& particles) {
    particles.clear();
    const size_t size = bounces.size();
    const auto weigh = [&](size_t index) {
      if (index < size) return specularWeight(bounces[index]);
      return weightOf(bounces[index - size].scattered) * importanceAt(bounces[index - size].point);
    };
    for (const auto& [index, times, expected] : context_.resampler.pick(2 * size, count, weigh)) {
      if (index < size) {
        const Bounce& it = bounces[index];
        particles.push_back(
            {{it.point, it.specularDirection}, it.specular * (1 / std::min(expected, 1.f)), it.timing, it.chainIndex});
      } else {
        for (int time = 0; time < times; ++time) scatter(bounces[index - size], 1 / expected, particles);
      }
    }
  }

  // In the open, Lambert's law is mixed with the guide by the balance heuristic (Veach).
  void scatter(const Bounce& it, double scale, std::vector<Particle>& particles) {
    Random& random = context_.random;
    if (!walk_.isInTheOpen)
      return particles.push_back({{it.point, random.lambertDirection(it.normal)}, it.scattered * scale, it.timing});
    const DirectionGuide guide = guideAt(walk_, it.point);
    const double choice = random.next();
    const Vec3 direction = choice < kGuidedInTheOpen ? guide.direction(choice / kGuidedInTheOpen, random.next())
                                                     : random.lambertDirection(it.normal);
    const double lambert = dot(direction, it.normal) / kPi;
    if (lambert <= 0) return;
    const double density = (1 - kGuidedInTheOpen) * lambert + kGuidedInTheOpen * guide.density(direction);
    particles.push_back({{it.point, direction}, it.scattered * (scale * lambert / density), it.timing});
  }

  TraceContext& context_;
  const Walk& walk_;
  std::vector<Bounce>& bounces_;
  Repetition& repetition_;
  const double goalMetres_;
  std::vector<Particle> passed_;
  double weightedMetres_ = 0, weight_ = 0;
  double nearSquared_ = 0;
  int generations_ = kMaxGenerations;
};

}  // namespace

std::vector<Particle> emit(TraceContext& context, const Walk& walk) {
  const DirectionGuide guide = guideAt(walk, walk.entry);
  const int count = static_cast<int>(walk.rays * (walk.isInTheOpen ? kEmittedShareInTheOpen : kEmittedShare));
  const int guided = static_cast<int>(count * (walk.isInTheOpen ? kGuidedInTheOpen : kGuidedIndoors));
  const int even = count - guided;
  const Transform rotation = context.random.rotation();
  const double turn = context.random.next();
  std::vector<Particle> particles;
  particles.reserve(count);
  for (int index = 0; index < count; ++index) {
    const Vec3 direction =
        index < even ? rotation.applyBasis(fanDirection(index, even))
                     : guide.direction((index - even + 0.5) / guided, fraction(turn + index * kGoldenFraction));
    const double density = even / (4 * kPi) + guided * guide.density(direction);
    const Octaves energy = context.ofStart.applied(Octaves::all(static_cast<float>(1 / density)), direction);
    particles.push_back({{walk.entry, direction}, energy, {}, ChainIndex{}});
  }
  return particles;
}

std::vector<Particle> follow(TraceContext& context, const Walk& walk, SpaceParticles& space) {
  return ParticleWalker(context, walk, space).follow(std::move(space.entering));
}

}  // namespace earshot::rays
