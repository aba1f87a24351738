// Follows the listener's rays, and notes in a batch what sources will need of them.
#pragma once

#include "propagation/gpu/ray_device.h"
#include "propagation/reverb/ray_batch.h"
#include "propagation/reverb/weight_window.h"

namespace earshot::rays {

class Tracer {
 public:
  Tracer(const World& world, std::span<const double> query, RayBatch& batch);

  // Rays are followed to their end until the budget is spent; the rest of the first fan stops at order 3.
  void traceFans();
  // The same, walked by a device.
  void traceFans(RayDevice& device, const std::shared_ptr<const World>& world);
  // Picks among the last generation's arrivals by the energy that they would pass, each band alike.
  void traceThroughWalls(double segments);

 private:
  static constexpr int kMaxBounces = 4096;

  struct Walker {
    Ray ray;
    Passage passage;
    Chain chain;
    int order = 0;
    // False once it has scattered, or met a facet too small to be a mirror.
    bool isChain = true;
    bool lastScattered = false;
  };

  // One of the parts into which a ray has been split.
  struct Branch {
    Walker walker;
    Bands start;
    // What it has yet to bounce off.
    Hit last;
    // What its bounces have left of it, the weights of its bands, and what the air has left.
    Bands left = Bands::all(1), odds = Bands::all(1), leftByAir = Bands::all(1);
    float share = 1;
    int thinnings = 0, age = 0;
  };

  // What all parts of a ray share.
  struct Fate {
    int guide;
    double luck;
    int lastOrder;
    WeightWindow* window;
  };

  // A ray at a wall, which a later generation may follow through it.
  struct Arrival {
    Walker walker;
    // What passes a wall is part of what it does not reflect.
    Bands mostPassed;
    Bands likelyEnergy;
  };

  bool isWithin(double casts) const { return static_cast<double>(batch_.castCount) < casts; }
  size_t fanRays() const;
  const Vec3& addDeparture();
  void follow(const Walker& walker, int lastOrder, WeightWindow* window);
  // Each is false where the branch ends.
  bool advance(Branch& branch, const Fate& fate);
  bool balance(Branch& branch, WeightWindow& window);
  // Notes a leg, and takes the walker to its end.
  void arrive(Walker& walker, const Hit& hit, float audible);
  void noteArrival(const Walker& walker, const Part& part, float audible);
  void noteSegment(const Walker& walker, double metres);
  void noteEarlyBounce(Walker& walker, const Hit& hit);
  bool isMirror(const Hit& hit) const;
  // Divides a generation's energy among its rays, now that their number is known.
  void share(double earlyShare, double lateShare);

  void replay(Walker& walker, const WalkedLeg& leg);
  void findChains(RayDevice& device, const std::shared_ptr<const World>& world);

  View view_;
  std::span<const double> query_;
  Bands air_;
  Random random_;
  RayBatch& batch_;
  float maxPathMetres_, energyFloor_;
  int maxBounces_;
  double firstLuck_;
  Transform rotation_;
  std::vector<Branch> branches_;
  std::vector<Arrival> arrivals_;
  std::vector<uint8_t> segmentIsEarly_;
  size_t sharedScatterCount_ = 0;
  size_t followed_ = 0;
  bool notesChains_ = false;
};

}  // namespace earshot::rays
