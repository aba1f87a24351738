#include "dsp/voice/delay_glide.h"

#include <cmath>

namespace earshot::dsp {
namespace {

// Pitch is 1 − rate, so these are an octave up and down.
constexpr double kMinRate = -1;
constexpr double kMaxRate = 0.5;
// How fast a miss of rate is made up. Higher tracks a swerve sooner, and lets more of the tick through.
constexpr double kRateFollowPerSecond = 28;
// How fast a miss of delay is made up. That can only be done by bending the pitch, so it is slow.
constexpr double kDelayFollowPerSecond = 5;
// Without news, a delay coasts for this long and then stands still.
constexpr double kCoastSeconds = 0.4;
constexpr double kAccelerateSeconds = 0.1;
// A miss beyond this, and beyond what the change of rate explains, is a jump.
constexpr double kJumpSeconds = 0.008;
// A pass nearer than this turns faster than a block can follow.
constexpr double kNearestPassSeconds = 0.003;

struct Prediction {
  double delaySeconds;
  double rate;
  double acceleration;
};

// In straight-line motion the square of a delay is a parabola in time, and `passing` is its leading coefficient.
Prediction passAfter(const DelayTarget& target, double passing, double seconds) {
  const double product = target.delaySeconds * target.rate + passing * seconds;
  const double square =
      target.delaySeconds * target.delaySeconds + (target.delaySeconds * target.rate + product) * seconds;
  const double delay = std::sqrt(std::max(square, 1e-12));
  const double rate = product / delay;
  return {delay, rate, (passing - rate * rate) / delay};
}

Prediction accelerateFor(const DelayTarget& target, double acceleration, double seconds) {
  return {target.delaySeconds + (target.rate + acceleration * seconds / 2) * seconds,
          target.rate + acceleration * seconds, acceleration};
}

Prediction predict(const DelayTarget& target, double acceleration, double passing, const GlideTiming& timing) {
  const double age = std::min(timing.nowSeconds - target.atSeconds, kCoastSeconds);
  const double curved = std::clamp(age, 0.0, kAccelerateSeconds);
  const Prediction end = passing > 0 ? passAfter(target, passing, curved) : accelerateFor(target, acceleration, curved);
  const double delay = end.delaySeconds + end.rate * (age - curved);
  const double held = std::clamp(delay, 0.0, timing.maxDelaySeconds);
  if (held != delay || age == kCoastSeconds) return {held, 0, 0};
  return {delay, end.rate, age < kAccelerateSeconds ? end.acceleration : 0};
}

}  // namespace

double TableClock::audioSeconds(double tableSeconds, double nowSeconds) {
  constexpr double kResyncSeconds = 0.2;
  constexpr double kShareOfError = 0.05;
  // Half a percent of a tick: under a cent at 30 m/s.
  constexpr double kMaxStepSeconds = 0.00025;
  const double error = nowSeconds - tableSeconds - offsetSeconds_;
  const bool isRunning = std::abs(error) < kResyncSeconds && tableSeconds != lastTableSeconds_;
  lastTableSeconds_ = tableSeconds;
  if (!isRunning) {
    offsetSeconds_ = nowSeconds - tableSeconds;
    return nowSeconds;
  }
  offsetSeconds_ += std::clamp(kShareOfError * error, -kMaxStepSeconds, kMaxStepSeconds);
  return tableSeconds + offsetSeconds_;
}

void Glide::reset(const DelayTarget& target, const GlideTiming& timing) {
  const Prediction wanted = predict(target, 0, 0, timing);
  target_ = target;
  lastAcceleration_ = acceleration_ = lastPassing_ = passing_ = 0;
  delaySeconds_ = wanted.delaySeconds;
  rate_ = std::clamp(wanted.rate, kMinRate, kMaxRate);
}

bool Glide::canReach(const DelayTarget& target, const GlideTiming& timing) const {
  const Prediction wanted = predict(target, 0, 0, timing);
  const double explained = std::abs(wanted.rate - rate_) * kAccelerateSeconds;
  return std::abs(wanted.delaySeconds - delaySeconds_) <= kJumpSeconds + explained;
}

bool Glide::isUnheard(const DelayTarget& target, const GlideTiming& timing) const {
  return timing.nowSeconds < std::min(delaySeconds_, predict(target, 0, 0, timing).delaySeconds);
}

void Glide::aim(const DelayTarget& target) {
  constexpr double kShortestTickSeconds = 0.005;
  const double elapsed = target.atSeconds - target_.atSeconds;
  const double seen = elapsed > kShortestTickSeconds ? (target.rate - target_.rate) / elapsed : 0;
  // Only half of what two ticks agree on is extrapolated, or the pitch would overshoot as a swerve ends.
  acceleration_ = std::clamp(seen, std::min(lastAcceleration_, 0.0), std::max(lastAcceleration_, 0.0)) / 2;
  lastAcceleration_ = seen;
  const double product = target.delaySeconds * target.rate - target_.delaySeconds * target_.rate;
  const double passing = elapsed > kShortestTickSeconds ? product / elapsed : 0;
  const double agreed = std::min(passing, lastPassing_);
  const bool isPassing = agreed > target.rate * target.rate && target.delaySeconds > kNearestPassSeconds;
  passing_ = isPassing ? agreed : 0;
  lastPassing_ = passing;
  target_ = target;
}

DelayCurve Glide::step(const GlideTiming& timing) {
  const double blockSeconds = kBlockFrames / timing.sampleRate;
  // Long blocks, at a low sample rate, would make the follower ring.
  const double follow = std::min(kRateFollowPerSecond, 0.7 / blockSeconds);
  const double delayFollow = std::min(kDelayFollowPerSecond, follow / 3);
  const Prediction wanted = predict(target_, acceleration_, passing_, timing);
  const double wantedRate = wanted.rate + delayFollow * (wanted.delaySeconds - delaySeconds_);
  const double acceleration = wanted.acceleration + follow * (wantedRate - rate_);
  const double endRate = std::clamp(rate_ + acceleration * blockSeconds, kMinRate, kMaxRate);
  const double endDelay = delaySeconds_ + (rate_ + endRate) / 2 * blockSeconds;
  const double heldDelay = std::clamp(endDelay, 0.0, timing.maxDelaySeconds);

  DelayCurve curve{delaySeconds_ * timing.sampleRate, rate_, (endRate - rate_) / (2 * kBlockFrames)};
  rate_ = endRate;
  if (heldDelay != endDelay) {
    curve = {curve.frames, (heldDelay - delaySeconds_) / blockSeconds, 0};
    rate_ = 0;
  }
  delaySeconds_ = heldDelay;
  return curve;
}

}  // namespace earshot::dsp
