// The two passes that a source makes over every ray of a batch.
#pragma once

#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {

// The energy that each scatter point would send to a source.
struct ScatterEnergies {
  // Chosen by hand. Longer runs are fewer to step over, and slower to search within.
  static constexpr size_t kRun = 32;

  explicit ScatterEnergies(size_t count) : ofPoints(count), ofRuns((count + kRun - 1) / kRun) {}

  std::vector<float> ofPoints;
  // Summed over each run of points, so that a search can step over most of them.
  std::vector<float> ofRuns;
};

struct ScanFunctions {
  // Appends the segments that pass through a sphere.
  void (*segmentsInSphere)(const RayColumns& segments, const Vec3& centre, float radius, std::vector<int32_t>& found);
  // What each scatter point would send to the source if nothing were in the way.
  // A source nearer than `minHeight` to a point's plane counts as that high: a plane catches half of its
  // sound at any height, and this way the half is not all in one spot.
  void (*lambertEnergies)(const RayColumns& points, const Vec3& source, float minHeight, ScatterEnergies& energies);
};

namespace baseline {
extern const ScanFunctions scanFunctions;
}
namespace avx2 {
extern const ScanFunctions scanFunctions;
}

}  // namespace earshot::rays
