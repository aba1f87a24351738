// Joins the layers along a ray into walls, and works out their transmission by the mass law.
#pragma once

#include "geometry/world.h"

namespace earshot::rays {

// Layers closer than this are one wall. Chosen by hand. More joins panes across a real air gap; less counts a sloppily
// built wall as two, and adds their losses in dB.
inline constexpr double kSameWallMetres = 2e-3;

inline Bands massLawTransmission(const Bands& mass) {
  return mass.map([](float value) { return 1 / (1 + value * value); });
}

// A run of solid along the ray, or a sheet where it has no length.
struct Layer {
  double from, to;
  const Part* part;
  // The share of its mass that counts.
  double share;
};

struct Wall {
  Bands energy;
  double exitMetres = 0;
};

class Walls {
 public:
  // Further layers are left out. Chosen by hand: so many leave nothing audible, and more costs stack space.
  static constexpr size_t kMaxLayers = 128;

  // False once it is full.
  bool add(const Layer& layer);
  // Call it after the last `add`.
  void sort();
  bool hasWall() const { return next_ < count_; }
  // Touching layers make one wall, whose masses add. Where they overlap, the heavier counts.
  Wall takeWall();

 private:
  // Left unset: this is on the path of every blocked segment.
  Layer layers_[kMaxLayers];
  size_t count_ = 0, next_ = 0;
};

}  // namespace earshot::rays
