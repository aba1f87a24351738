// Traces the listener's rays, and records in a batch what sources will need of them.
#pragma once

#include "propagation/gpu/ray_device.h"
#include "propagation/reverb/ray_batch.h"

namespace earshot::rays {

class ListenerTracer {
 public:
  ListenerTracer(const World& world, std::span<const double> query, RayBatch& batch);

  // Rays are followed to their end until the budget is spent; the rest of the first fan stops at order 3.
  void traceFans();
  // The same, traced on the GPU.
  void traceFans(RayDevice& device, const std::shared_ptr<const World>& world);
  // Sends rays on through walls. The last generation's hits are picked by the energy that they would transmit, each
  // band alike and old rays favoured, and by the energy that meets them.
  void traceThroughWalls(int wallCount);

 private:
  // Ends a ray that loses almost nothing. Chosen by hand. Fewer would cut short the reverb of a small, hard room.
  static constexpr int kMaxBounces = 4096;

  struct RayState {
    Ray ray;
    PathState path;
    Chain chain;
    int order = 0;
    // False once it has scattered, or hit a facet too small for a specular reflection.
    bool isChain = true;
    bool lastScattered = false;
    // Whether its segment began on a surface, and not at the listener or beyond a wall.
    bool hasBounced = false;
    bool keepsBouncePoints = false;
    float metres = 0;
  };

  // One of the parts into which a ray has been split.
  struct Branch {
    RayState state;
    Octaves start;
    // The hit that it has yet to bounce off.
    Hit last;
    // The product of its bounces' reflectances, the weights of its octaves, and what the air has left.
    Octaves reflectance = Octaves::all(1), octaveWeights = Octaves::all(1), airFactor = Octaves::all(1);
    float share = 1;
    int rouletteRounds = 0, age = 0;
  };

  // What all branches of a ray share.
  struct RayChoices {
    // The octave whose scattering it follows.
    int guideOctave;
    // From 0 to 1. It decides each round of Russian roulette.
    double rouletteNumber;
    int lastOrder;
    WeightWindow* window;
  };

  // A ray at a wall, which a later generation may follow through it.
  struct Arrival {
    RayState state;
    // Null for a ray that starts inside a solid.
    const Part* part;
    Bands likelyEnergy;
  };

  size_t fanRays() const;
  // So many of a generation's first rays keep bounce points.
  static size_t bounceRays(double segments);
  const Vec3& addStartDirection();
  void follow(const RayState& state, int lastOrder, WeightWindow* window);
  // Each is false where the branch ends.
  bool advance(Branch& branch, const RayChoices& choices);
  bool applyWeightWindow(Branch& branch, WeightWindow& window);
  // Records a segment, and takes the ray to its end.
  void arrive(RayState& state, const Hit& hit, float remainingEnergy);
  void recordArrival(const RayState& state, const Part& part, float remainingEnergy);
  void recordSegment(const RayState& state, const Hit& hit);
  void recordBouncePoint(const RayState& state, const Hit& hit);
  void recordEarlyBounce(RayState& state, const Hit& hit);
  bool isReflector(const Hit& hit) const;
  // Divides a generation's energy among its rays, now that their number is known.
  void normalize(double earlyShare, double lateShare, double bounceShare);

  void replay(RayState& state, const GpuSegment& segment);
  void findChains(RayDevice& device, const std::shared_ptr<const World>& world);

  WorldView view_;
  std::span<const double> query_;
  // The second only picks bounce points, so that it changes no path.
  Random random_, bounceRandom_;
  RayBatch& batch_;
  float maxPathMetres_, energyFloor_;
  int maxBounces_;
  double firstRouletteNumber_;
  Transform rotation_;
  std::vector<Branch> branches_;
  std::vector<Arrival> arrivals_;
  std::vector<uint8_t> segmentIsEarly_;
  size_t normalizedScatterCount_ = 0, normalizedBounceCount_ = 0;
  bool recordsChains_ = false, isThroughWalls_ = false;
};

}  // namespace earshot::rays
