// Predicts a delay between tap tables, and follows that prediction with a second-order tracker.
#include "dsp/voice/delay_glide.h"

#include <cmath>

namespace earshot::dsp {
namespace {

// How fast an error in the rate is corrected. Chosen by hand: higher tracks a swerve sooner, and lets more of the steps
// between ticks into the pitch.
constexpr double kRateFollowPerSecond = 28;
// How fast an error in the delay is corrected. Chosen by hand: that can only be done by shifting the pitch, so it is
// slow.
constexpr double kDelayFollowPerSecond = 5;
// Limits for the long blocks of a low mix rate: the share of the rate's error that one block corrects, and how many
// times slower the delay is corrected. Chosen by hand: looser limits make the tracker ring, and tighter ones lag.
constexpr double kMaxFollowPerBlock = 0.7, kMinFollowRatio = 3;
// With no new table, a delay keeps its rate for at least this long and then stands still. Chosen by hand: shorter drops
// the Doppler shift when ticks are late, and longer drifts further from the truth.
constexpr double kCoastSeconds = 0.4;
// An acceleration is extrapolated for this long: two ticks. Chosen by hand: longer overshoots when a table is late.
constexpr double kAccelerateSeconds = 0.1;
// An error in the delay beyond this, and beyond what the change of rate explains, is a jump and is crossfaded. Chosen
// by hand: larger lets jumps chirp, and smaller crossfades real motion.
constexpr double kJumpSeconds = 0.008;
// A delay of about a metre. Chosen by hand: in a nearer fly-by the pitch turns faster than a block can follow, so it is
// not predicted as one.
constexpr double kNearestFlyBySeconds = 0.003;

struct Prediction {
  double delaySeconds;
  double rate;
  double acceleration;
};

// In straight-line motion the square of a delay is a parabola in time, and `machSquared` is its leading coefficient.
Prediction predictFlyBy(const DelayTarget& target, double machSquared, double seconds) {
  const double product = target.delaySeconds * target.rate + machSquared * seconds;
  const double square =
      target.delaySeconds * target.delaySeconds + (target.delaySeconds * target.rate + product) * seconds;
  const double delay = std::sqrt(std::max(square, 1e-12));
  const double rate = product / delay;
  return {delay, rate, (machSquared - rate * rate) / delay};
}

Prediction predictAccelerating(const DelayTarget& target, double acceleration, double seconds) {
  return {target.delaySeconds + (target.rate + acceleration * seconds / 2) * seconds,
          target.rate + acceleration * seconds, acceleration};
}

// No path is shorter than the straight line, so one that closes in on it slows down. It is taken to do so as the
// ground's reflection of a receding source does, inversely with time. At a steady rate it would pass the direct sound,
// and the two would sweep through each other twice: there, and back at the next table.
double shareOfLagLeft(const DelayTarget& target, double seconds) {
  const double closing = target.closingRate * seconds;
  return closing > 0 ? target.lagSeconds / (target.lagSeconds + closing) : 1;
}

Prediction predictCoasting(const DelayTarget& target, const Prediction& from, double seconds) {
  const double left = shareOfLagLeft(target, seconds);
  return {from.delaySeconds + (from.rate + target.closingRate * (1 - left)) * seconds,
          from.rate + target.closingRate * (1 - left * left), 0};
}

Prediction predict(const DelayTarget& target, double acceleration, double machSquared, const GlideTiming& timing) {
  const double coastSeconds = std::max(kCoastSeconds, target.coastSeconds);
  const double age = std::min(timing.nowSeconds - target.atSeconds, coastSeconds);
  const double curved = std::clamp(age, 0.0, kAccelerateSeconds);
  const Prediction end =
      machSquared > 0 ? predictFlyBy(target, machSquared, curved) : predictAccelerating(target, acceleration, curved);
  const auto [delay, rate, unused] = predictCoasting(target, end, age - curved);
  const double held = std::clamp(delay, 0.0, timing.maxDelaySeconds);
  if (held != delay || age == coastSeconds) return {held, 0, 0};
  return {delay, rate, age < kAccelerateSeconds ? end.acceleration : 0};
}

}  // namespace

void DelayGlide::reset(const DelayTarget& target, const GlideTiming& timing, const DelayError& error) {
  const Prediction wanted = predict(target, 0, 0, timing);
  target_ = target;
  lastAcceleration_ = acceleration_ = lastMachSquared_ = machSquared_ = 0;
  delaySeconds_ = std::clamp(wanted.delaySeconds + error.seconds, 0.0, timing.maxDelaySeconds);
  rate_ = std::clamp(wanted.rate + error.rate, kMinDelayRate, kMaxDelayRate);
}

DelayError DelayGlide::errorAgainst(const DelayTarget& target, const GlideTiming& timing) const {
  const Prediction wanted = predict(target, 0, 0, timing);
  return {delaySeconds_ - wanted.delaySeconds, rate_ - wanted.rate};
}

void DelayGlide::correct(const DelayError& error, double coastSeconds, const GlideTiming& timing) {
  const double left = shareOfLagLeft(target_, timing.nowSeconds - target_.atSeconds - kAccelerateSeconds);
  target_ = {
      delaySeconds_ - error.seconds,    rate_ - error.rate, timing.nowSeconds, coastSeconds, target_.lagSeconds * left,
      target_.closingRate * left * left};
  acceleration_ = machSquared_ = 0;
}

bool DelayGlide::canReach(const DelayTarget& target, const GlideTiming& timing) const {
  const Prediction wanted = predict(target, 0, 0, timing);
  const double explained = std::abs(wanted.rate - rate_) * kAccelerateSeconds;
  return std::abs(wanted.delaySeconds - delaySeconds_) <= kJumpSeconds + explained;
}

bool DelayGlide::isUnheard(const DelayTarget& target, const GlideTiming& timing) const {
  return timing.nowSeconds < std::min(delaySeconds_, predict(target, 0, 0, timing).delaySeconds);
}

void DelayGlide::setTarget(const DelayTarget& target) {
  // Tables that are closer in time give no acceleration. Chosen by hand: smaller would amplify their noise.
  constexpr double kShortestTickSeconds = 0.005;
  const double elapsed = target.atSeconds - target_.atSeconds;
  const double seen = elapsed > kShortestTickSeconds ? (target.rate - target_.rate) / elapsed : 0;
  // Only half of what two ticks agree on is extrapolated, or the pitch would overshoot as a swerve ends.
  acceleration_ = std::clamp(seen, std::min(lastAcceleration_, 0.0), std::max(lastAcceleration_, 0.0)) / 2;
  lastAcceleration_ = seen;
  const double product = target.delaySeconds * target.rate - target_.delaySeconds * target_.rate;
  const double machSquared = elapsed > kShortestTickSeconds ? product / elapsed : 0;
  const double agreed = std::min(machSquared, lastMachSquared_);
  const bool isFlyBy = agreed > target.rate * target.rate && target.delaySeconds > kNearestFlyBySeconds;
  machSquared_ = isFlyBy ? agreed : 0;
  lastMachSquared_ = machSquared;
  target_ = target;
}

DelayCurve DelayGlide::step(const GlideTiming& timing) {
  const double blockSeconds = kBlockFrames / timing.sampleRate;
  const double follow = std::min(kRateFollowPerSecond, kMaxFollowPerBlock / blockSeconds);
  const double delayFollow = std::min(kDelayFollowPerSecond, follow / kMinFollowRatio);
  const Prediction wanted = predict(target_, acceleration_, machSquared_, timing);
  const double wantedRate = wanted.rate + delayFollow * (wanted.delaySeconds - delaySeconds_);
  const double acceleration = wanted.acceleration + follow * (wantedRate - rate_);
  const double endRate = std::clamp(rate_ + acceleration * blockSeconds, kMinDelayRate, kMaxDelayRate);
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
