// Pans by energy among the three nearest corners of an icosahedron, so that the intensity points the right way.
#include "dsp/reverb/waves.h"

#include <numbers>
#include <numeric>

namespace earshot::dsp {
namespace {

// Between neighbouring corners.
constexpr float kCosine = 1 / kSqrt5;
// A smaller share is not worth a feed of its own. Chosen by hand: it turns a plane wave by under 3°.
constexpr float kSmallestShare = 0.04f;

}  // namespace

// Two corners lie on the x axis, with a ring of five round each.
const std::array<Vector, kWaves>& waveDirections() {
  static const auto corners = [] {
    std::array<Vector, kWaves> all{{{1, 0, 0}}};
    for (int i = 0; i < 5; ++i) {
      const float radians = 0.4f * std::numbers::pi_v<float> * i;
      all[1 + i] = {kCosine, 2 * kCosine * std::sin(radians), 2 * kCosine * std::cos(radians)};
    }
    for (int i = 0; i < kWaves / 2; ++i) all[kWaves / 2 + i] = {-all[i][0], -all[i][1], -all[i][2]};
    return all;
  }();
  return corners;
}

WaveShares panAmongWaves(const Vector& meanDirection) {
  WaveShares panned;
  if (dot(meanDirection, meanDirection) < kSmallestShare * kSmallestShare) return panned;
  std::array<float, kWaves> cosines;
  const std::array<Vector, kWaves>& corners = waveDirections();
  for (int wave = 0; wave < kWaves; ++wave) cosines[wave] = dot(corners[wave], meanDirection);
  for (int i = 0; i < 3; ++i) {
    const auto nearest = std::ranges::max_element(cosines);
    panned.waves[i] = static_cast<int>(nearest - cosines.begin());
    *nearest = -2;
  }
  std::ranges::sort(panned.waves);
  for (int i = 0; i < 3; ++i) panned.shares[i] = dot(corners[panned.waves[i]], meanDirection);
  const auto sumOfShares = [&] { return std::accumulate(panned.shares.begin(), panned.shares.end(), 0.0f); };
  // The inverse of the three corners' Gram matrix.
  const float common = kCosine / (1 + 2 * kCosine) * sumOfShares();
  for (float& share : panned.shares) {
    share = (share - common) / (1 - kCosine);
    if (share < kSmallestShare) share = 0;
  }
  const float directed = sumOfShares();
  panned.diffuse = directed < 1 - kSmallestShare ? 1 - directed : 0;
  for (float& share : panned.shares) share /= directed + panned.diffuse;
  return panned;
}

}  // namespace earshot::dsp
