// Random levels: a room of about 12 m with clutter in it.
#pragma once

#include "stress/kernel_call.h"
#include "stress/random.h"

namespace earshot::stress {

inline constexpr double kRoomHalfMetres = 6;

// A broken level has degenerate, flipped and doubled faces, and extreme numbers in its vertices and transforms.
class Level {
 public:
  Level(Random& random, bool isBroken);

  // Moves the moving pieces, now and then rebuilds a static one, and returns the world that results.
  Handle edit();

 private:
  Handle makeShape();
  Handle makeClutter(int id, int shapeCount);
  Handle makePiece(int id, const Handles& shapes, Doubles transforms);
  std::vector<float> randomPoints(int count);
  void addTransform(Doubles& transforms, bool isRigid);

  Random& random_;
  bool isBroken_;
  int nextId_ = 1;
  Handles pieces_;
  Handles lastWorld_;
};

}  // namespace earshot::stress
