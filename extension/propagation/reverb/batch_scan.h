// The two passes that a source makes over every ray of a batch.
#pragma once

#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {

struct Shares {
  static constexpr size_t kRun = 32;

  explicit Shares(size_t count) : ofPoints(count), ofRuns((count + kRun - 1) / kRun) {}

  std::vector<float> ofPoints;
  // Summed over each run of points, so that a search can step over most of them.
  std::vector<float> ofRuns;
};

struct Scanner {
  // Appends the segments that pass through a sphere.
  void (*segmentsInSphere)(const Columns& segments, const Vec3& centre, float radius, std::vector<int32_t>& found);
  // What each scatter point would send to the source if nothing were in the way.
  // A source nearer than `leastHeight` to a point's plane counts as that high: a plane catches half of its
  // sound at any height, and this way the half is not all in one spot.
  void (*lambertShares)(const Columns& points, const Vec3& source, float leastHeight, Shares& shares);
};

namespace baseline {
extern const Scanner scanner;
}
namespace avx2 {
extern const Scanner scanner;
}

}  // namespace earshot::rays
