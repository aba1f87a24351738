// Something that traces many rays at once, such as a GPU. The kernels say where the rays start, and add up their
// segments.
#pragma once

#include "geometry/ray_cast.h"

namespace earshot::rays {

// A layout::GpuStart.
struct RayStart {
  float origin[3];
  uint32_t lastOrder;
  float direction[3];
  uint32_t firstSlot;
};

// A layout::GpuSegment.
struct GpuSegment {
  static constexpr int kIndexBits = 32 - layout::GpuSegment::flagBits - layout::GpuSegment::orderBits;

  bool has(int flag) const { return flags & flag; }
  Ray ray(const Vec3& listener) const { return {listener + Vec3::read(origin), Vec3::read(direction)}; }
  // The hit is moved a little back along the ray, since floats place it inexactly. Throws where it names nothing in the
  // world.
  Hit hitIn(const World& world) const;

  float origin[3], metres, direction[3], travelledMetres;
  float energy[kOctaveCount], remainingEnergy;
  uint32_t flags : layout::GpuSegment::flagBits, order : layout::GpuSegment::orderBits, index : kIndexBits;
  uint32_t heights, instance, triangle;
};

struct GpuJob {
  // Adds a ray. Its first `slots` segments get fixed places in the result.
  void add(const Vec3& offset, const Vec3& direction, int lastOrder, int slots);

  // A layout::GpuProgram.
  int program = 0;
  Vec3 listener;
  uint32_t seed = 0;
  std::vector<RayStart> starts = {};
  uint32_t slotCount = 0, spareSegments = 0;
  Octaves airPerMetre = {};
  float maxPathMetres = 0, energyFloor = 0;
  // Both as in layout::GpuJob.
  std::vector<std::array<float, Octaves::kLanes>> window = {};
  uint32_t spareRays = 0;
};

struct GpuResult {
  // The segments that have slots, and then the others in no order.
  std::vector<GpuSegment> segments;
  // There was no room for them all.
  bool hasOverflowed = false;
};

class RayDevice : public Shared {
 public:
  // Throws where the device has failed, and says why.
  virtual GpuResult trace(std::shared_ptr<const World> world, const GpuJob& job) = 0;

  // Measured by the last late trace, to size the next. The first guess was chosen by hand: too low a one makes the
  // first trace overflow and run again.
  double lateSegmentsPerRay = 100;
};

// False for voxels, which the shaders do not know, and for a listener inside a solid, whose rays start by passing a
// wall.
bool suitsDevice(const World& world, const Vec3& listener);

}  // namespace earshot::rays
