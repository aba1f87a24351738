// Something that walks many rays at once, such as a GPU. The kernels say where they start, and add up their legs.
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

// A layout::GpuLeg.
struct WalkedLeg {
  bool has(int flag) const { return flags & flag; }
  Ray ray(const Vec3& listener) const { return {listener + Vec3::read(origin), Vec3::read(direction)}; }
  // A little short, since floats place it less exactly than that. Throws where it names nothing in the world.
  Hit hitIn(const World& world) const;

  float origin[3], metres, direction[3], travelledMetres;
  Bands energy;
  float audible;
  uint32_t index, flags, instance, triangle;
};

struct Errand {
  // `slots` legs of it have slots of their own.
  void add(const Vec3& offset, const Vec3& direction, int lastOrder, int slots);

  // A layout::GpuProgram.
  int program = 0;
  Vec3 listener;
  uint32_t seed = 0;
  std::vector<RayStart> starts = {};
  uint32_t slotCount = 0, spareLegs = 0;
  Bands airPerMetre = {};
  float maxPathMetres = 0, energyFloor = 0;
};

struct Walked {
  // The slots, and then the other legs in no order.
  std::vector<WalkedLeg> legs;
  // There was no room for them all.
  bool isCutShort = false;
};

class RayDevice : public Shared {
 public:
  // Throws where the device has failed, and says why.
  virtual Walked walk(std::shared_ptr<const World> world, const Errand& errand) = 0;

  // Of its last late trace, to size the next by.
  double lateLegsPerRay = 100;
};

// Devices know nothing of voxels, and a buried listener's rays start by passing a wall.
bool suitsDevice(const World& world, const Vec3& listener);

}  // namespace earshot::rays
