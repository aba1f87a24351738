// Turns the head towards the listener's axes, and works out the matrix that rotates an ambisonic field with it.
#include "dsp/spatial/head.h"

#include <numbers>
#include <numeric>

namespace earshot::dsp {
namespace {

// Chosen by hand, to be faster than any head or mouse. It spreads a camera cut over a few blocks, so that it does not
// click. A lower limit would lag behind quick turns.
constexpr double kMaxRadiansPerSecond = 25;

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

int orderOf(int harmonic) { return harmonic == 0 ? 0 : harmonic < 4 ? 1 : 2; }

}  // namespace

Head::Head(int sampleRate)
    : rampBlocks_(rampBlocksAt(sampleRate)), maxRadiansPerBlock_(kMaxRadiansPerSecond * kBlockFrames / sampleRate) {
  reset();
}

void Head::setTarget(const ListenerSettings& listener) {
  if (listener.outputMode >= 0 && listener.outputMode < kOutputModes) outputMode_ = listener.outputMode;
  const float* axes = listener.axes;
  const Vector x = normalized({axes[0], axes[1], axes[2]});
  const Vector z = normalized(cross(x, normalized({axes[3], axes[4], axes[5]})));
  if (z == Vector{}) return;
  const Vector y = cross(z, x);
  // Shepperd's method: each row is the quaternion times one of its parts, and the largest is the most exact.
  const Quaternion rows[4] = {{1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
                              {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
                              {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
                              {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]}};
  int best = 0;
  for (int i = 1; i < 4; ++i) best = rows[i][i] > rows[best][best] ? i : best;
  const double length = std::sqrt(std::inner_product(rows[best].begin(), rows[best].end(), rows[best].begin(), 0.0));
  for (int i = 0; i < 4; ++i) wanted_[i] = rows[best][i] / length;
}

Ramp<kOutputModes>::Point Head::wantedShares() const {
  Ramp<kOutputModes>::Point shares{};
  shares[outputMode_] = 1;
  return shares;
}

bool Head::isSurround() const {
  for (int mode = layout::OutputMode::surround31; mode < kOutputModes; ++mode) {
    if (!modeShare(mode).isZero()) return true;
  }
  return false;
}

void Head::reset() {
  setOrientation(wanted_);
  rotation_.reset(matrix_);
  modeRamp_.reset(wantedShares());
  modeShares_.reset(wantedShares());
}

void Head::step() {
  const double cosine = std::inner_product(wanted_.begin(), wanted_.end(), orientation_.begin(), 0.0);
  const double halfAngle = std::acos(std::min(std::abs(cosine), 1.0));
  const double halfStep = maxRadiansPerBlock_ / 2;
  Quaternion next = wanted_;
  if (halfAngle > halfStep) {
    const double kept = std::sin(halfAngle - halfStep) / std::sin(halfAngle);
    const double gained = std::copysign(std::sin(halfStep) / std::sin(halfAngle), cosine);
    for (int i = 0; i < 4; ++i) next[i] = kept * orientation_[i] + gained * wanted_[i];
  }
  setOrientation(next);
  rotation_.push(matrix_);
  modeRamp_.setTarget(wantedShares(), rampBlocks_);
  modeShares_.push(modeRamp_.step());
}

void Head::setOrientation(const Quaternion& orientation) {
  if (orientation == orientation_) return;
  orientation_ = orientation;
  const float x = orientation[0], y = orientation[1], z = orientation[2], w = orientation[3];
  axes_ = {Vector{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
           Vector{2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
           Vector{2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};

  // The icosahedron's six axes integrate the product of two harmonics of one order exactly.
  constexpr float kPhi = std::numbers::phi_v<float>;
  constexpr Vector kAxes[] = {{0, 1, kPhi}, {0, -1, kPhi}, {1, kPhi, 0}, {-1, kPhi, 0}, {kPhi, 0, 1}, {kPhi, 0, -1}};
  matrix_ = {1};
  for (const Vector& axis : kAxes) {
    const Harmonics inWorld = harmonicsOf(normalized(axis));
    const Harmonics inHead = harmonicsOf(toHead(normalized(axis)));
    for (int to = 1; to < kHarmonics; ++to) {
      for (int from = 1; from < kHarmonics; ++from) {
        if (orderOf(to) == orderOf(from)) matrix_[to * kHarmonics + from] += inHead[to] * inWorld[from] / 6;
      }
    }
  }
}

}  // namespace earshot::dsp
