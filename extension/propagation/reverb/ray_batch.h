// One tick's rays from the listener, kept in world space. By reciprocity they serve every source.
#pragma once

#include "geometry/ray_cast.h"
#include "propagation/reflections/surface_chains.h"
#include "propagation/reverb/bounce_heights.h"
#include "propagation/reverb/bounce_point.h"
#include "propagation/reverb/carried_energy.h"
#include "propagation/reverb/segment_tally.h"
#include "propagation/reverb/trace_history.h"

namespace earshot::rays {

// Points and directions in columns, padded to whole vectors. Points are relative to the batch's origin.
struct RayColumns {
  static constexpr size_t kPadding = 8;
  std::vector<float> x, y, z, headingX, headingY, headingZ;
  // A segment's length; a scatter point's energy, summed over the octaves.
  std::vector<float> extent;
  // The length of the path from the listener to the point.
  std::vector<float> pathMetres;

  void add(const Vec3& point, const Vec3& heading, double value, float metres);
  void reserve(size_t count);
  void pad();
  void prefetch(size_t index) const {
    for (const auto* column : {&x, &y, &z, &headingX, &headingY, &headingZ, &extent})
      __builtin_prefetch(&(*column)[index]);
  }
  Vec3 point(size_t index) const { return {x[index], y[index], z[index]}; }
  Vec3 heading(size_t index) const { return {headingX[index], headingY[index], headingZ[index]}; }
};

// The state of a ray's path so far.
struct PathState {
  // On the scale where direct sound has 1 / distance², and before the air has taken any.
  Octaves energy;
  // Since the last wall that it passed through. A batch keeps them only for paths of more than kMaxOrder bounces.
  BounceHeights heights;
  // Indexes RayBatch::startDirections.
  int32_t startDirection = 0;
  // The key of the surfaces that it has reflected off specularly, where a tap could carry the same energy. Else zero.
  uint64_t chainKey = 0;
};

struct RayBatch final : Shared {
  Vec3 origin;
  // In nepers.
  Octaves airPerMetre;
  std::vector<Vec3> startDirections;

  // Segments of rays, which a detector round the source collects.
  RayColumns segments;
  std::vector<PathState> segmentPaths;
  // So many of the first have passed through no wall.
  size_t airborneCount = 0;
  // Of those.
  CarriedEnergy carried;
  SegmentTally tally;

  // A sample of the rays' bounces of all ages, for connections to a source's rays.
  std::vector<BouncePoint> bouncePoints;
  size_t airborneBounceCount = 0;

  // Early points of diffuse reflection and their normals. These are connected to the source by a shadow ray,
  // since few segments pass a source in the open.
  RayColumns scatterPoints;
  std::vector<PathState> scatterPaths;
  // They are in order of path length, and in strata of about the same length, each a whole number of runs. Runs are as
  // long as this, which was chosen by hand: longer ones are fewer to step over, and slower to search within.
  // The first stratum holds all the points beyond walls. They are too faint to be picked among the others, yet a source
  // beyond that wall may see no other.
  static constexpr size_t kRun = 32;
  std::vector<size_t> stratumEndRuns;

  std::vector<Chain> chains;
  size_t castCount = 0;
  // No hit is farther from the origin. It is infinite if a ray has left the level without passing through a wall.
  double reachMetres = 0;
  // The segments that it was asked for. Batches that are gathered together count in proportion to them.
  double size = 0;
  TraceHistory history;
};

using RayBatches = std::span<const std::shared_ptr<RayBatch>>;

// The share of each in their mean.
std::vector<double> sharesOf(RayBatches batches);
SegmentTally tallyOf(RayBatches batches);

class RayDevice;

// From a layout::TraceQuery. `previous` may be a batch from nearby. A GPU traces all but what passes through walls.
std::shared_ptr<RayBatch> traceRays(const std::shared_ptr<const World>& world, std::span<const double> query,
                                    const RayBatch* previous = nullptr, RayDevice* device = nullptr);

}  // namespace earshot::rays
