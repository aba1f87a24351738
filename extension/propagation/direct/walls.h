// Layers along a ray, joined into walls and priced by the mass law.
#pragma once

#include "geometry/world.h"

namespace earshot::rays {

// Layers closer than this are one wall.
inline constexpr double kTouchMetres = 2e-3;

inline Bands energyThrough(const Bands& mass) {
  return mass.map([](float value) { return 1 / (1 + value * value); });
}

// A stretch of solid along the ray, or a sheet where it has no length.
struct Layer {
  double from, to;
  const Part* part;
  // The share of its mass that is paid for.
  double share;
};

struct Wall {
  Bands energy;
  double exitMetres = 0;
};

class Walls {
 public:
  static constexpr size_t kMaxLayers = 128;

  // False once it is full.
  bool add(const Layer& layer);
  // Call it after the last `add`.
  void sort();
  bool hasWall() const { return next_ < count_; }
  // Touching layers make one wall, whose masses add. Where they overlap, the heavier counts.
  Wall takeWall();

 private:
  // Left unset: this is on the path of every blocked leg.
  Layer layers_[kMaxLayers];
  size_t count_ = 0, next_ = 0;
};

}  // namespace earshot::rays
