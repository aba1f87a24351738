// Paths that both reflect and diffract: off the ground before or after a barrier, or off a wall and round a corner.
#pragma once

#include "propagation/diffraction/profiles/fresnel_zone.h"

namespace earshot::rays {

struct ReflectedPath {
  // Names its mirrors, and stays the same while they do.
  uint32_t mirrorId = 0;
  // The index of the path that it is an image of.
  int pathIndex = 0;
  // Its ends are the images in the mirrors, and its gain includes what those keep.
  DiffractionPath unfolded;
  // Empty where that end has no reflection.
  std::optional<Plane> atListener, atSource;
};

// A specular reflection that passes near a silhouette, on its lit side.
struct ShadedReflection {
  double metres = 0;
  Bands gain;
};

struct ReflectedPaths {
  std::vector<ReflectedPath> paths;
  std::vector<ShadedReflection> shaded;
};

// For a blocked line. The first of `paths` is the strongest, and only it is mirrored in walls.
ReflectedPaths reflectPaths(const WorldView& view, const LineOfSight& line, std::span<const DiffractionPath> paths);

// For a clear line, whose reflection off the ground may be hidden all the same.
ReflectedPaths reflectLitPath(const WorldView& view, const LineOfSight& line, const LitZone& zone);

}  // namespace earshot::rays
