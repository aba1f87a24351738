// Points spread evenly over a placed collider, and how much of its area faces each way.
#pragma once

#include "geometry/bvh.h"
#include "geometry/shape.h"

namespace earshot::rays {

struct ColliderSamples final : Shared {
  // The first four are steep, and face along x or z.
  static constexpr int kUp = 4, kDown = 5, kFacings = 6;

  struct Sample {
    Vec3 point, normal;
    int facing = 0;
  };

  ColliderSamples(const Shape& shape, const Transform& placed);

  // Whether it is more of a wall than of a floor, a ramp or a ceiling.
  bool isUpright() const;
  // How far a convex solid goes on behind a sample. Zero for any other shape.
  double depthBehind(const Sample& sample) const;

  // The first few are spread over the whole collider too.
  std::vector<Sample> samples;
  std::array<double, kFacings> areas{};
  // The area that faces up or down and encloses nothing, such as the floor of a room.
  double flatSheetArea = 0;
  Box box;
  // Of a convex solid.
  std::vector<Plane> planes;
};

}  // namespace earshot::rays
