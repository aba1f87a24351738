// So few rays would seldom find a doorway by chance. So they are followed space by space, with a share of the rays for
// each however little energy it gets, and aimed from each space at the opening to the next (next-event estimation).
//
// Only scattered sound can be aimed. Mirrored sound is estimated twice: from the rays that come near by chance, and as
// if its last bounce had scattered it, which is steady but loses the beam that runs down a corridor. The more rays come
// near, the more the first counts.
#include "rays/guided_tracer.h"

#include "rays/crossing.h"
#include "rays/direction_guide.h"

namespace earshot::rays {
namespace {

constexpr double kLargeMirrorArea = 1.5;

// A space's rays are followed for more generations, the more mean free paths lie between its entry and its goal. What
// is left after the last is a geometric series of the second half.
constexpr int kFewestGenerations = 9, kMostGenerations = 32, kMeasuredGenerations = 3;
constexpr double kGenerationsPerFreePath = 2;
constexpr float kMostKeptBySeries = 0.97f;
// In the mean. A sound behind cover in the same space has no other spaces to pay for, and gets more.
constexpr double kRaysPerGeneration = 62, kCoveredRaysPerGeneration = 90, kMostRays = 1800, kMostRaysInTheOpen = 1100;
constexpr double kFirstRays = 100, kFirstRaysInTheOpen = 450;
constexpr int kFewestRays = 8;
constexpr int kAimedRays = 72, kAimedFromStart = 24, kWallRays = 64;
constexpr int kJoinedRays = 72, kJoinedPastOpening = 24, kJoinedInTheOpen = 110, kDetectedRays = 80;
// This many equal rays that come near by chance count as much as the aimed estimate.
constexpr double kTrustedRays = 20, kTrustedRaysInTheOpen = 6;
constexpr double kGuidedShare = 0.6;
// Within this many mean free paths of the goal, all rays matter alike. A mirrored one is judged some legs ahead.
constexpr double kNearFreePaths = 3, kLegsAhead = 2;
// Rays that have strayed beyond the entry may yet come back, so they matter no less for straying further.
constexpr double kFurthestPerGoalMetre = 1.4;
// How likely a point is to see the end, where its line misses the opening.
constexpr double kSightOdds = 0.02;
// A bounce stands for a patch of wall, so the end counts as at least this far above it.
constexpr double kLeastHeightMetres = 0.35;
constexpr double kThickestWallMetres = 6, kNearWallMetres = 4;
// A space that can add less than this share is not followed.
constexpr double kFaintestSpace = 0.03;

// The mirrors that a ray has met, as an index of the chains, for as long as its path is a solved one.
struct Image {
  int index = 0;

  static constexpr Image none() { return {-1}; }
  bool isSolved() const { return index >= 0; }
};

struct Particle {
  Ray ray;
  Bands energy;
  Image image = Image::none();
  // What its leg brings to the end, and to the opening, is found by other means.
  bool isJoined = true, isAimed = false;
};

struct Bounce {
  Vec3 point, normal, incoming;
  Bands arriving, scattered, mirrored;
  Image incomingImage, image;
  float legMetres = 0;
  // Null on the far face of a wall, which radiates what has come through.
  const Part* part = nullptr;
};

struct Space {
  std::vector<Particle> entering;
  std::vector<Bounce> bounces;
};

// A leg's way through the detector.
struct Detection {
  Vec3 point;
  Bands energy;
};

float weightOf(const Bands& energy) { return energy.mid + 0.1f * energy.low; }

constexpr auto kByEnergy = [](const auto& item) { return weightOf(item.energy); };

// How far to trust a sum of samples, by its effective sample size (Kish).
class Trust {
 public:
  void add(const Bands& energy) {
    sum_ += energy.mid;
    squares_ += static_cast<double>(energy.mid) * energy.mid;
  }
  double share(double trustedCount) const {
    const double count = squares_ > 0 ? sum_ * sum_ / squares_ : 0;
    return count * count / (count * count + trustedCount * trustedCount);
  }

 private:
  double sum_ = 0, squares_ = 0;
};

class GuidedTracer : GuidedQuery {
 public:
  GuidedTracer(const View& view, const GuidedQuery& query)
      : GuidedQuery(query),
        view_(view),
        spaces_(1 + (route.isOneSpace ? std::min<size_t>(route.wallCount, 1)
                                      : std::max(route.openings.size(), route.wallCount))) {}

  GuidedTrace trace() {
    for (size_t index = 0; index < spaces_.size(); ++index) {
      Space& space = spaces_[index];
      if (index > 0 && isFaint(space)) continue;
      enter(index);
      if (index == 0) space.entering = emit();
      follow(space);
      if (opening_) passOpening(space.bounces, index == 0, spaces_[index + 1]);
      if (route.wallCount > 0 && index + 1 < spaces_.size()) passWalls(space.bounces, spaces_[index + 1]);
      join(space.bounces);
    }
    Bands detected;
    Trust trust;
    pickOnce(detections_, kDetectedRays, kByEnergy, [&](const Detection& it, double scale) {
      if (view_.isBlocked(Ray::between(to.point, it.point))) return;
      detected = detected + it.energy * scale;
      trust.add(it.energy * scale);
    });
    const double byChance = trust.share(to.isInTheOpen() ? kTrustedRaysInTheOpen : kTrustedRays);
    return {scattered_ + detected * byChance + mirrored_ * (1 - byChance), {chains_.begin() + 1, chains_.end()}};
  }

 private:
  // For systematic sampling. `take` gets each index of `weights_`, and how many of `count` picks it is due.
  template <typename Take>
  void share(int count, const Take& take) {
    double total = 0;
    for (const float weight : weights_) total += weight;
    if (!(total > 1e-30 && std::isfinite(total))) return;
    const double perWeight = count / total;
    for (size_t index = 0; index < weights_.size(); ++index) take(index, weights_[index] * perWeight);
  }

  // About `count` of the items, by weight and none twice. `take` gets each, and one over its chance.
  template <typename Items, typename Weigh, typename Take>
  void pickOnce(const Items& items, int count, const Weigh& weigh, const Take& take) {
    weights_.resize(items.size());
    std::ranges::transform(items, weights_.begin(), [&](const auto& item) { return static_cast<float>(weigh(item)); });
    double owed = random_.next();
    share(count, [&](size_t index, double due) {
      if ((owed += std::min(due, 1.0)) < 1) return;
      --owed;
      take(items[index], 1 / std::min(due, 1.0));
    });
  }

  Bands leftByAir(double metres) const {
    return (airPerMetre * metres).map([](float nepers) { return 1 / (1 + nepers * (1 + nepers / 2)); });
  }

  bool isFaint(const Space& space) const {
    double entering = 0;
    for (const Particle& particle : space.entering) entering += weightOf(particle.energy);
    return 2 * entering / (to.reachMetres * to.reachMetres) <= kFaintestSpace * weightOf(scattered_ + mirrored_);
  }

  void enter(size_t index) {
    const std::vector<Opening>& openings = route.openings;
    opening_ = index < openings.size() ? &openings[index] : nullptr;
    goal_ = opening_ ? opening_->centre : to.point;
    goalMetres_ = distance(index > 0 && index <= openings.size() ? openings[index - 1].centre : from.point, goal_);
    isInTheOpen_ = index == 0 && from.isInTheOpen();
    raysPerGeneration_ =
        index == 0 && route.isOneSpace && route.wallCount > 0 ? kCoveredRaysPerGeneration : kRaysPerGeneration;
    const size_t sharers = route.isOneSpace ? 1 : 1 + (openings.empty() ? route.wallCount : openings.size());
    mostRays_ = isInTheOpen_ ? kMostRaysInTheOpen : kMostRays / static_cast<double>(sharers);
    if (index >= sharers) mostRays_ = kFewestGenerations * kWallRays / 2;
    crossings_.clear();
    flights_.clear();
  }

  DirectionGuide guideAt(const Vec3& point) const {
    return {opening_ ? DirectionGuide::Form::lobe : DirectionGuide::Form::ring, unit(goal_ - point)};
  }

  std::vector<Particle> emit() {
    const DirectionGuide guide = guideAt(from.point);
    const int count =
        static_cast<int>(isInTheOpen_ ? kFirstRaysInTheOpen : kFirstRays * raysPerGeneration_ / kRaysPerGeneration);
    const int guided = isInTheOpen_ ? static_cast<int>(count * kGuidedShare) : 0, even = count - guided;
    const Transform askew = random_.rotation();
    std::vector<Particle> particles;
    particles.reserve(count);
    for (int index = 0; index < count; ++index) {
      const Vec3 direction = index < even
                                 ? askew.turn(fanDirection(index, even))
                                 : guide.direction((index - even + 0.5) / guided, fraction(index * kGoldenShare));
      const double density = even / (4 * kPi) + guided * guide.density(direction);
      particles.push_back({{from.point, direction}, Bands::all(static_cast<float>(1 / density)), {}, true, true});
    }
    return particles;
  }

  Particle scatteredInTheOpen(const Bounce& bounce, double scale) {
    const DirectionGuide guide = guideAt(bounce.point);
    const double lot = random_.next();
    const Vec3 direction =
        lot < kGuidedShare ? guide.direction(lot / kGuidedShare, random_.next()) : random_.scattered(bounce.normal);
    const double lambert = dot(direction, bounce.normal) / kPi;
    const double density = (1 - kGuidedShare) * lambert + kGuidedShare * guide.density(direction);
    return {{bounce.point, direction},
            bounce.scattered * (lambert > 0 ? scale * lambert / density : 0),
            Image::none(),
            true,
            true};
  }

  // Those that are heading for the goal are favoured, or none would get down a long corridor.
  double importanceAt(const Vec3& point) const {
    const double furthest = kFurthestPerGoalMetre * goalMetres_;
    const double nearness =
        nearSquared_ / (std::min(dot(point - goal_, point - goal_), furthest * furthest) + nearSquared_);
    return nearness * nearness;
  }

  // About `count` rays for the bounces. Each may be mirrored once, and scattered many times.
  void rebound(std::span<const Bounce> bounces, int count, std::vector<Particle>& particles) {
    weights_.resize(2 * bounces.size());
    for (size_t index = 0; index < bounces.size(); ++index) {
      const Bounce& it = bounces[index];
      const Vec3 onwards = mirrored(it.incoming, it.normal);
      const double ahead = std::min(kLegsAhead * it.legMetres, std::max(dot(goal_ - it.point, onwards), 1.0));
      weights_[index] = static_cast<float>(weightOf(it.mirrored) * importanceAt(it.point + onwards * ahead));
      weights_[bounces.size() + index] = static_cast<float>(weightOf(it.scattered) * importanceAt(it.point));
    }
    double owed = random_.next();
    share(count, [&](size_t index, double due) {
      if (index < bounces.size()) {
        if ((owed += std::min(due, 1.0)) < 1) return;
        --owed;
        const Bounce& it = bounces[index];
        particles.push_back({{it.point, mirrored(it.incoming, it.normal)},
                             it.mirrored * (1 / std::min(due, 1.0)),
                             it.image,
                             it.image.isSolved()});
        return;
      }
      const Bounce& it = bounces[index - bounces.size()];
      for (owed += due; owed >= 1; --owed) {
        if (!isInTheOpen_) {
          particles.push_back(
              {{it.point, random_.scattered(it.normal)}, it.scattered * (1 / due), Image::none(), true, true});
        } else if (const Particle particle = scatteredInTheOpen(it, 1 / due); weightOf(particle.energy) > 0) {
          particles.push_back(particle);
        }
      }
    });
  }

  struct Counts {
    size_t bounces = 0, crossings = 0, detections = 0;
  };

  void follow(Space& space) {
    std::vector<Particle> particles = std::move(space.entering);
    std::vector<Bounce>& bounces = space.bounces;
    bounces.reserve(bounces.size() + static_cast<size_t>(mostRays_) + kMostGenerations * kFewestRays);
    int generations = kMostGenerations;
    double spent = 0, weightedMetres = 0, weight = 0;
    Counts firstHalf;
    Bands keptBySecondHalf = Bands::all(1);
    for (int generation = 0; !particles.empty(); ++generation) {
      if (generation == generations / 2) firstHalf = {bounces.size(), crossings_.size(), detections_.size()};
      const size_t first = bounces.size();
      Bands sent, reflected;
      for (const Particle& particle : particles) {
        sent = sent + particle.energy;
        fly(particle, generation == 0, bounces);
      }
      spent += static_cast<double>(particles.size());
      const std::span<const Bounce> fresh = std::span(bounces).subspan(first);
      for (const Bounce& bounce : fresh) reflected = reflected + bounce.scattered + bounce.mirrored;
      if (!(weightOf(reflected) > 1e-25f)) break;
      const Bands kept = reflected * sent.map([](float energy) { return energy > 1e-30f ? 1 / energy : 0; });
      if (generation < kMeasuredGenerations) {
        for (const Bounce& bounce : fresh) {
          weightedMetres += bounce.legMetres * weightOf(bounce.arriving);
          weight += weightOf(bounce.arriving);
        }
        const double freePath = std::max(weightedMetres / weight, kTouchMetres);
        nearSquared_ = kNearFreePaths * kNearFreePaths * freePath * freePath;
        generations = static_cast<int>(
            std::min<double>(kFewestGenerations + kGenerationsPerFreePath * goalMetres_ / freePath, kMostGenerations));
      }
      if (generation >= generations / 2) keptBySecondHalf = keptBySecondHalf * kept;
      const int left = generations - 1 - generation;
      if (left == 0) {
        extrapolate(bounces, firstHalf, keptBySecondHalf);
        break;
      }
      // The rays that are left are shared out as the energy will be.
      const double rays =
          std::min(raysPerGeneration_ * generations + (isInTheOpen_ ? kFirstRaysInTheOpen : 0), mostRays_) - spent;
      const double ratio = std::clamp<double>(kept.mid, 0.4, 0.999);
      particles.clear();
      rebound(fresh, std::max(kFewestRays, static_cast<int>(rays * (1 - ratio) / (1 - std::pow(ratio, left)))),
              particles);
    }
  }

  void extrapolate(std::span<Bounce> bounces, const Counts& skipped, const Bands& kept) {
    const Bands series = kept.map([](float part) { return 1 / (1 - std::min(part, kMostKeptBySeries)); });
    for (Bounce& bounce : bounces.subspan(skipped.bounces)) {
      for (Bands* energy : {&bounce.arriving, &bounce.scattered, &bounce.mirrored}) *energy = *energy * series;
    }
    for (Particle& it : std::span(crossings_).subspan(skipped.crossings)) it.energy = it.energy * series;
    for (Detection& it : std::span(detections_).subspan(skipped.detections)) it.energy = it.energy * series;
  }

  void fly(const Particle& particle, bool isEntering, std::vector<Bounce>& bounces) {
    const Hit hit = view_.closest(particle.ray);
    const Ray leg{particle.ray.origin, particle.ray.direction, hit.metres};
    if (!particle.isJoined) detect(leg, particle.energy);
    const Vec3 point = justBefore(leg, hit.metres);
    if (opening_) {
      const auto metres = particle.isAimed || opening_->isShut ? std::nullopt : opening_->approach.metresAlong(leg);
      if (metres) {
        const Bands energy = particle.energy * leftByAir(*metres) * (opening_->area() / opening_->approach.area());
        (isEntering ? flights_ : crossings_)
            .push_back({{opening_->fromApproach(leg.at(*metres)), leg.direction}, energy, particle.image});
      }
      if (opening_->metresAlong(leg) && !opening_->stopsAt(point)) return;
    }
    if (!hit) return;
    const Part& part = hit.part();
    const Bands arriving = particle.energy * leftByAir(hit.metres), reflected = arriving * part.reflectance;
    bounces.push_back({point, hit.normalFacing(leg.direction), leg.direction, arriving, reflected * part.scattering,
                       reflected * (Bands::all(1) - part.scattering), particle.image,
                       imageAfter(particle.image, hit, leg), static_cast<float>(hit.metres), &part});
  }

  Image imageAfter(const Image& image, const Hit& hit, const Ray& ray) {
    if (!image.isSolved() || chains_[image.index].order == solved.mostOrder) return Image::none();
    const auto link = solved.mirrorAt(hit, ray);
    if (!link) return Image::none();
    Chain chain = chains_[image.index];
    chain.extend(*link);
    int& recent = recentChains_[chain.key % recentChains_.size()];
    if (chains_[recent].key != chain.key) {
      recent = static_cast<int>(chains_.size());
      chains_.push_back(chain);
    }
    return {recent};
  }

  // The track-length estimator.
  void detect(const Ray& leg, const Bands& energy) {
    const Vec3 offset = to.point - leg.origin;
    const double along = dot(offset, leg.direction);
    const double squared = to.detectorRadius * to.detectorRadius - dot(offset, offset) + along * along;
    if (squared <= 0) return;
    const double entry = std::max(along - std::sqrt(squared), 0.0);
    const double metres = std::min(along + std::sqrt(squared), leg.length) - entry;
    if (metres < kTouchMetres) return;
    detections_.push_back({leg.at(entry + metres * (0.05 + 0.9 * random_.next())),
                           energy * leftByAir(entry) * (metres / to.detectorVolume)});
  }

  void passOpening(std::span<const Bounce> bounces, bool isAtStart, Space& next) {
    const Opening& opening = *opening_;
    const auto carry = [&](const Particle& it, double scale) {
      if (!view_.isBlocked({it.ray.origin, -opening.forwards, Opening::kApproachMetres}))
        next.entering.push_back({it.ray, it.energy * scale, it.image});
    };
    for (const Particle& flight : flights_) carry(flight, 1);
    Trust trust;
    for (const Particle& crossing : crossings_) trust.add(crossing.energy);
    const double byChance = trust.share(kTrustedRays);
    pickOnce(crossings_, 1 + static_cast<int>(kAimedRays * byChance), kByEnergy,
             [&](const Particle& it, double scale) { carry(it, scale * byChance); });

    for (int index = 0; isAtStart && index < kAimedFromStart; ++index) {
      const Ray ray = Ray::between(from.point, nextTarget());
      const double area = opening.area() / kAimedFromStart, cosine = dot(ray.direction, opening.forwards);
      if (cosine > 0) aim(ray, Bands::all(1) * (area * cosine / (ray.length * ray.length + area)), {}, next);
    }
    aimFrom(bounces, 1 - byChance, next);
  }

  // Spread evenly over the opening, by the R2 sequence (Roberts).
  Vec3 nextTarget() {
    ++targets_;
    return opening_->pointAt(2 * fraction(targets_ * 0.7548776662466927) - 1,
                             2 * fraction(targets_ * 0.5698402909980532) - 1);
  }

  void aimFrom(std::span<const Bounce> bounces, double mirroredShare, Space& next) {
    struct Aim {
      const Bounce* bounce;
      Vec3 target;
      Bands energy;
    };
    const Opening& opening = *opening_;
    const double closeSquared = 2 * (opening.halfWidth * opening.halfWidth + opening.halfHeight * opening.halfHeight);
    std::vector<Aim> aims;
    aims.reserve(bounces.size());
    for (const Bounce& bounce : bounces) {
      if (!bounce.part) continue;
      // Close to the opening, a point on it may get any share of the energy. So a direction is drawn as well, and the
      // two are weighted by the balance heuristic (Veach).
      const bool isClose = dot(bounce.point - goal_, bounce.point - goal_) < closeSquared;
      const auto add = [&](const Vec3& target) {
        const Vec3 line = target - bounce.point;
        const double height = dot(line, bounce.normal), depth = dot(line, opening.forwards), squared = dot(line, line);
        if (height <= 0 || depth <= 0) return;
        const double projected = opening.area() * height * depth;
        const double formFactor = projected / (kPi * squared * squared + (isClose ? projected : 0));
        aims.push_back({&bounce, target, (bounce.scattered + bounce.mirrored * mirroredShare) * formFactor});
      };
      add(nextTarget());
      if (!isClose) continue;
      const Ray ray{bounce.point, random_.scattered(bounce.normal)};
      if (const auto metres = opening.metresAlong(ray)) add(ray.at(*metres));
    }
    pickOnce(aims, static_cast<int>(kAimedRays * (1 + mirroredShare) / 2), kByEnergy, [&](const Aim& it, double scale) {
      aim(Ray::between(it.bounce->point, it.target), it.energy * scale, Image::none(), next);
    });
  }

  void aim(const Ray& ray, const Bands& sent, const Image& image, Space& next) {
    const Bands energy = sent * leftByAir(ray.length);
    if (opening_->isShut) {
      const double toLeaf = ray.length + Opening::kLeafMetres / dot(ray.direction, opening_->forwards);
      if (const Hit hit = view_.closest({ray.origin, ray.direction, toLeaf})) {
        const Bounce arrival{justBefore(ray, hit.metres),
                             hit.normalFacing(ray.direction),
                             ray.direction,
                             energy,
                             {},
                             {},
                             image,
                             image,
                             0,
                             &hit.part()};
        if (opening_->isOnLeaf(arrival.point, arrival.normal)) transmit(arrival, 1, next);
        return;
      }
    } else if (view_.isBlocked(ray)) {
      return;
    }
    next.entering.push_back({{ray.at(ray.length), ray.direction}, energy, image});
  }

  void passWalls(std::span<const Bounce> bounces, Space& next) {
    const auto likelyPassed = [&](const Bounce& it) {
      const Vec3 line = to.point - it.point;
      if (!it.part || dot(line, it.normal) >= 0 || (opening_ && opening_->isOnLeaf(it.point, it.normal))) return 0.0;
      const Bands passed = it.arriving * energyThrough(it.part->massPerMetre * it.part->sheetMetres);
      return weightOf(passed) / (length(line) + kNearWallMetres);
    };
    const bool isOnlyWay = !opening_ && !route.isOneSpace;
    pickOnce(bounces, isOnlyWay ? kWallRays : kWallRays / 4, likelyPassed,
             [&](const Bounce& it, double scale) { transmit(it, scale, next); });
  }

  // A wall may lead past the spaces between, straight to the last.
  void transmit(const Bounce& arrival, double scale, Space& next) {
    const Ray ray{arrival.point, arrival.incoming, kThickestWallMetres};
    const auto wall = firstWall(view_, ray);
    if (!wall) return;
    const Bands energy = arrival.arriving * smaller(wall->energy, Bands::all(1) - arrival.part->reflectance) * scale;
    const Vec3 point = ray.at(wall->exitMetres + kSealMetres);
    const Image& image = arrival.incomingImage;
    Space& space = &next == &spaces_.back() || view_.isBlocked(Ray::between(point, to.point)) ? next : spaces_.back();
    space.entering.push_back({{point, ray.direction}, energy, image, image.isSolved()});
    space.bounces.push_back({point, -arrival.normal, ray.direction, {}, {}, energy, image, image});
  }

  void join(std::span<const Bounce> bounces) {
    // By Lambert's law, per square metre at the end.
    const auto spreadOf = [&](const Bounce& it) {
      const Vec3 line = to.point - it.point;
      const double height = dot(line, it.normal), lifted = std::max(height, kLeastHeightMetres);
      const double squared = dot(line, line) - height * height + lifted * lifted;
      return height > 0 ? lifted / (kPi * squared * std::sqrt(squared)) : 0;
    };
    const auto unsolved = [](const Bounce& it) { return it.image.isSolved() ? Bands{} : it.mirrored; };
    const auto likelyEnergy = [&](const Bounce& it) {
      const bool isLikelyHidden = opening_ && !opening_->metresAlong({it.point, to.point - it.point, 1});
      const double likely = weightOf(it.scattered + unsolved(it)) * spreadOf(it) * (isLikelyHidden ? kSightOdds : 1);
      // In the open, the strongest bounces are round the start, and often hidden.
      return isInTheOpen_ ? std::sqrt(likely) : likely;
    };
    const int count = opening_       ? kJoinedPastOpening
                      : isInTheOpen_ ? kJoinedInTheOpen
                                     : static_cast<int>(kJoinedRays * raysPerGeneration_ / kRaysPerGeneration);
    pickOnce(bounces, count, likelyEnergy, [&](const Bounce& it, double scale) {
      const Ray line = Ray::between(it.point, to.point);
      if (view_.isBlocked(line)) return;
      const Bands arriving = leftByAir(line.length) * (spreadOf(it) * scale);
      scattered_ = scattered_ + it.scattered * arriving;
      mirrored_ = mirrored_ + unsolved(it) * arriving;
    });
  }

  const View& view_;
  std::vector<Space> spaces_;
  Random random_{1};
  std::vector<float> weights_;
  int targets_ = 0;

  // Of the space that is being followed.
  const Opening* opening_ = nullptr;
  Vec3 goal_;
  double goalMetres_ = 0, nearSquared_ = 0, raysPerGeneration_ = 0, mostRays_ = 0;
  bool isInTheOpen_ = false;
  // The mirrored rays that meet its opening's approach, and those that fly there straight from the space before.
  std::vector<Particle> crossings_, flights_;

  // What reaches the end after a last bounce that scatters it, and the two estimates of the rest.
  Bands scattered_, mirrored_;
  std::vector<Detection> detections_;
  // The first is empty. A table by key spares most repeats.
  std::vector<Chain> chains_ = std::vector<Chain>(1);
  std::array<int, 256> recentChains_{};
};

}  // namespace

std::optional<Chain::Link> SolvedPaths::mirrorAt(const Hit& hit, const Ray& ray) const {
  if (!hit || hit.isOnStep(ray)) return std::nullopt;
  const Chain::Link link{hit.instance->piece->id, hit.surface};
  const auto isIt = [&](const Chain::Link& facet) {
    return facet.piece == link.piece && facet.surface == link.surface;
  };
  const bool isMirror =
      hit.instance->mesh->surfaces[hit.surface].area >= kLargeMirrorArea || std::ranges::any_of(facets, isIt);
  return isMirror ? std::optional(link) : std::nullopt;
}

GuidedTrace traceGuided(const View& view, const GuidedQuery& query) { return GuidedTracer(view, query).trace(); }

}  // namespace earshot::rays
