// The two passes that a source makes over every ray of a batch.
#pragma once

#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {

// The energy that each scatter point would send to a source.
struct ScatterEnergies {
  explicit ScatterEnergies(size_t count) : ofPoints(count), ofRuns(count / RayBatch::kRun) {}

  std::vector<float> ofPoints;
  // Summed over each run of points, so that a search can step over most of them.
  std::vector<float> ofRuns;
};

// A plane that faces a sphere's centre from so many metres away.
struct NearWall {
  float normalX, normalY, normalZ, metres;
};

// A sphere that is wider for sound that arrives later. Lateness is the path length beyond `straightMetres`.
struct GrowingSphere {
  Vec3 centre;
  float straightMetres = 0, radiusPerLateMetre = 0;
  float smallestRadius = 0, largestRadius = 0;
  // Earlier sound is left out.
  float leastLateMetres = -kInfinity;
  std::span<const NearWall> walls{};
};

// A segment, and how late it is where it comes nearest to the centre.
struct Passage {
  int32_t segment;
  float lateMetres;
  bool isBehindWall;
};

struct ScanFunctions {
  // Appends the segments that pass through the sphere.
  void (*segmentsInSphere)(const RayColumns& segments, const GrowingSphere& sphere, std::vector<Passage>& found);
  // What each scatter point would send to the source if nothing were in the way. A plane catches half of a source's
  // sound at any height, and that half must not be all in one spot, which few rays hit. So a source counts as at least
  // `minHeight` above the plane, and the points within `blurPerMetre` × their path length of its foot share alike.
  void (*lambertEnergies)(const RayColumns& points, const Vec3& source, float minHeight, float blurPerMetre,
                          ScatterEnergies& energies);
};

namespace baseline {
extern const ScanFunctions scanFunctions;
}
namespace avx2 {
extern const ScanFunctions scanFunctions;
}

}  // namespace earshot::rays
