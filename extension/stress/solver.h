// The kernels in the order in which the simulation calls them for one source.
#pragma once

#include "stress/kernel_call.h"
#include "stress/random.h"
#include "stress/stress.h"

namespace earshot::stress {

// What a tick publishes, and any thread may solve a sound against. Its rays may be of an earlier world.
struct Snapshot {
  Handle world, rays, chains;
  std::array<double, 3> listener{};
};

class Solver {
 public:
  explicit Solver(uint32_t seed);

  // Returns `snapshot` with new rays and chains, from a new place.
  Snapshot trace(Snapshot snapshot);
  void solve(const Snapshot& snapshot);

  Counts counts;

 private:
  Doubles placeAtRandom(const Handle& world);
  Doubles pairIn(const Snapshot& snapshot);
  void diffract(const Snapshot& snapshot, Doubles& pair);
  void reflect(const Snapshot& snapshot, Doubles& pair);

  Random random_;
  // Kept from sound to sound, so that they name edges and chains which are gone.
  Doubles path_, taps_;
  double tapCount_ = 0;
  std::vector<uint8_t> used_;
};

}  // namespace earshot::stress
