// Follows the source's rays in a weight window, which favours those that get far from it.
#include "propagation/reverb/source_paths.h"

#include "geometry/sampling.h"
#include "propagation/reverb/bounce_heights.h"

namespace earshot::rays {
namespace {

// Beyond so many of the detector's radii, a ray's importance grows with the square of its distance, up to the second
// figure. Both were chosen by hand. More splits rays within a room; less brings fewer out of a long passage.
constexpr double kNearRadii = 3, kMostImportance = 16;
// Each bounce takes this much importance, which bounds the work in a hard cell. Chosen by hand. Less is noisier there.
constexpr double kImportancePerBounce = 0.97;
// A weaker ray plays Russian roulette, and a stronger one is split. Chosen by hand, as a window of four to one.
constexpr double kWeakStrength = 0.5, kStrongStrength = 2;
// Chosen by hand. More lets one ray lengthen a tick.
constexpr int kMaxBranches = 4;

struct Branch {
  Ray ray;
  // With the cone, and without the air.
  Octaves energy;
  double metres = 0, importance = 1, fading = 1;
  int order = 0;
  BounceHeights heights = {};
  bool hasLeft = false;
};

class SourceTracer {
 public:
  SourceTracer(const WorldView& view, const SourceListenerPair& pair, const SourcePathOptions& options)
      : view_(view), pair_(pair), options_(options), random_(options.seed) {}

  std::vector<BouncePoint> run() {
    const Transform rotation = random_.rotation();
    for (int index = 0; index < options_.rayCount; ++index) {
      const Vec3 direction = rotation.applyBasis(fanDirection(index, options_.rayCount));
      const Octaves gain = Octaves::from(pair_.coneGainTowards(direction));
      for (branches_.push_back({{pair_.source, direction}, gain * gain}); !branches_.empty();) {
        const Branch branch = branches_.back();
        branches_.pop_back();
        advance(branch, index);
      }
    }
    for (BouncePoint& point : points_) point.scale(4 * kPi / options_.rayCount);
    return std::move(points_);
  }

 private:
  void advance(Branch branch, int ray) {
    const Hit hit = view_.closest(branch.ray);
    if (!hit) return;
    branch.heights.arrive(hit.metres, std::abs(dot(hit.outwards(), branch.ray.direction)));
    if (branch.heights.highest >= options_.highDecimetres) return;
    const bool mayBeHigh = branch.heights.before >= options_.highDecimetres;
    branch.ray.origin = justBefore(branch.ray, hit.metres);
    branch.metres += hit.metres;
    ++branch.order;
    const Vec3 place = branch.ray.origin - pair_.source;
    if (mayBeHigh) {
      BouncePoint& point = points_.emplace_back(BouncePoint::of(place, branch.ray.direction, hit, branch.energy));
      point.pathMetres = static_cast<float>(branch.metres);
      point.order = branch.order;
      point.ray = ray;
    } else {
      // One that could have been connected is out already, and needs no more rays for the way that it has come.
      const double radii = length(place) / (kNearRadii * options_.radiusMetres);
      if (!branch.hasLeft) branch.importance = std::clamp(radii * radii, 1.0, kMostImportance);
    }
    branch.hasLeft |= mayBeHigh;
    branch.fading *= kImportancePerBounce;
    branch.energy = branch.energy * hit.part().reflectanceOctaves;

    const double strength = branch.energy.sum() / kOctaveCount * branch.importance * branch.fading;
    int count = 1;
    if (!(strength >= kWeakStrength)) {
      if (!(random_.next() < strength)) return;
      branch.energy = branch.energy * (1 / strength);
    } else if (strength > kStrongStrength) {
      count = std::min(static_cast<int>(strength), kMaxBranches);
      branch.energy = branch.energy * (1.0 / count);
    }
    while (count-- > 0) branches_.push_back(bounced(branch, hit));
  }

  // It scatters as its energy does on the whole, and each octave is weighted for that.
  Branch bounced(Branch branch, const Hit& hit) {
    const Octaves scattered = branch.energy * hit.part().scatteringOctaves;
    const double chance = scattered.sum() / branch.energy.sum();
    const bool scatters = random_.next() < chance;
    branch.energy = scatters ? scattered * (1 / chance) : (branch.energy - scattered) * (1 / (1 - chance));
    const Vec3 normal = hit.normalFacing(branch.ray.direction);
    branch.ray.direction = scatters ? random_.lambertDirection(normal) : reflect(branch.ray.direction, normal);
    branch.heights.leave(dot(branch.ray.direction, normal));
    return branch;
  }

  const WorldView& view_;
  const SourceListenerPair& pair_;
  const SourcePathOptions& options_;
  Random random_;
  std::vector<Branch> branches_;
  std::vector<BouncePoint> points_;
};

}  // namespace

std::vector<BouncePoint> traceSourcePaths(const WorldView& view, const SourceListenerPair& pair,
                                          const SourcePathOptions& options) {
  return SourceTracer(view, pair, options).run();
}

}  // namespace earshot::rays
