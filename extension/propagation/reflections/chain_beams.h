// The chains as one listener sees them: its images, and where a source must be. All the sources of a tick share it.
#pragma once

#include "geometry/world.h"
#include "propagation/reflections/surface_chains.h"

namespace earshot::rays {

// From the listener's last image, through the box of the last reflector. It rules out most chains.
struct ChainBeam {
  // With no branch, since each test fails about as often as not.
  bool holds(const Vec3& source) const {
    const Vec3 offset = source - apex;
    const double rise = dot(offset, normal);
    // From the box's centre to where the line meets the reflector's plane, times `rise`.
    const Vec3 miss = offset * depth - toCentre * rise;
    return (std::abs(miss.x) <= halfSize.x * rise) & (std::abs(miss.y) <= halfSize.y * rise) &
           (std::abs(miss.z) <= halfSize.z * rise);
  }

  // The normal faces away from the apex, and the box lies along the world's axes.
  Vec3 apex, normal, toCentre, halfSize;
  double depth = 0;
};

struct PosedLink {
  // Faces the side that the sound is on.
  Plane plane;
  // Of the listener, in this reflector and those before it.
  Vec3 image;
  // In the instance's own coordinates.
  Box box;
  // Among the world's.
  size_t instance = 0;
};

struct PosedChain {
  // In its set.
  size_t index = 0;
  uint64_t tapKey = 0;
  int order = 0;
  std::array<PosedLink, kMaxOrder> links;
};

class ChainBeams {
 public:
  ChainBeams(const World& world, std::span<const Chain> chains, const Vec3& listener);

  // Whether the listener and all the reflectors are where they were.
  bool fits(const World& world, const Vec3& listener) const;
  // Those whose beams hold the source.
  std::vector<const PosedChain*> chainsTo(const Vec3& source) const;

 private:
  struct PosedPiece {
    int32_t id = 0;
    // Null for one that has gone. It is only compared.
    const Mesh* mesh = nullptr;
    size_t instance = 0;
    Transform pose;
  };

  const PosedPiece& pieceOf(const World& world, int32_t id);
  void add(const World& world, const Chain& chain, size_t index);

  Vec3 listener_;
  // In order of id.
  std::vector<PosedPiece> pieces_;
  // One of each for every chain whose surfaces are all there.
  std::vector<ChainBeam> beams_;
  std::vector<PosedChain> chains_;
};

}  // namespace earshot::rays
