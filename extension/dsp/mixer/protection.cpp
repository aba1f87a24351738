// Works out the gains of the slow gain control and the limiter.
#include "dsp/mixer/protection.h"

#include <cmath>
#include <numeric>

namespace earshot::dsp {
namespace {

// The highest amplitude that comes out. Chosen by hand: just under full scale, to leave room for rounding.
constexpr float kCeiling = 0.999f;
// Chosen by hand. Longer lets the gain fall more smoothly before a peak, and delays every sound.
constexpr double kLookAheadSeconds = 0.0008;
// Half a period of 20 Hz, so that the gain does not follow the waveform of deep bass. Longer ducks for longer.
constexpr double kHoldSeconds = 0.025;
// Chosen by hand. Shorter makes the level pump, and longer ducks what follows a peak.
constexpr double kLimiterReleaseSeconds = 0.08;
// Chosen by hand, so that one shot hardly moves the slow gain but a second of overload does.
constexpr double kSlowAttackSeconds = 0.5;
// Chosen by hand. Shorter swells between bursts, and longer keeps the mix quiet after them.
constexpr double kSlowReleaseSeconds = 2;
// A release heads for this factor times its goal, since an exponential would never arrive. Chosen by hand: a larger
// factor arrives sooner, with more of a corner.
constexpr float kOvershoot = 1.02f;

// The coefficient of a one-pole smoother with a time constant of `seconds`, stepped every `frames`.
double smoothingCoefficient(double frames, double seconds, int sampleRate) {
  return -std::expm1(-frames / (seconds * sampleRate));
}

}  // namespace

Protection::Protection(int sampleRate)
    : lookAheadFrames_(std::lround(kLookAheadSeconds * sampleRate)),
      holdFrames_(std::lround(kHoldSeconds * sampleRate)),
      slowAttack_(smoothingCoefficient(kBlockFrames, kSlowAttackSeconds, sampleRate)),
      slowRelease_(smoothingCoefficient(kBlockFrames, kSlowReleaseSeconds, sampleRate)),
      limiterRelease_(smoothingCoefficient(1, kLimiterReleaseSeconds, sampleRate)),
      allowed_(lookAheadFrames_) {
  std::fill_n(allowed_.advance(), kBlockFrames, 1.0f);
}

void Protection::updateSlowGain(float peak) {
  const float wanted = kCeiling / std::max(peak, kCeiling);
  if (wanted < slowGain_) {
    slowGain_ += slowAttack_ * (wanted - slowGain_);
  } else {
    slowGain_ = std::min(wanted, slowGain_ + slowRelease_ * (kOvershoot * wanted - slowGain_));
  }
}

// The gain drops at once and is held. Its mean over the look-ahead has therefore dropped far enough by the time
// the delayed peak comes out.
void Protection::limit(const Stereo& sum, bool isOn, float slowStart) {
  float* allowed = allowed_.advance();
  double window = std::accumulate(allowed - lookAheadFrames_, allowed, 0.0);
  for (int i = 0; i < kBlockFrames; ++i) {
    const float peak = isOn ? std::max(std::abs(sum[0].samples[i]), std::abs(sum[1].samples[i])) : 0;
    const double needed = kCeiling / std::max(peak, kCeiling);
    const double slow = slowStart + (slowGain_ - slowStart) * (i + 1) / kBlockFrames;
    if (needed < 1 && needed < heldGain_ * kOvershoot) holdLeft_ = holdFrames_;
    if (holdLeft_ > 0) {
      --holdLeft_;
    } else {
      heldGain_ += limiterRelease_ * (kOvershoot * slow - heldGain_);
    }
    heldGain_ = std::min({heldGain_, needed, slow});
    allowed[i] = static_cast<float>(heldGain_);
    window += allowed[i];
    gains_.samples[i] = static_cast<float>(window / (lookAheadFrames_ + 1));
    window -= allowed[i - lookAheadFrames_];
  }
}

const float* Protection::apply(const Stereo& sum, bool isOn) {
  float peak = 0;
  for (const Block& channel : sum) {
    for (float sample : channel.samples) peak = std::max(peak, std::abs(sample));
  }
  if (!isOn) slowGain_ = 1;
  const float slowStart = slowGain_;
  if (isOn) updateSlowGain(peak);
  limit(sum, isOn, slowStart);
  return gains_.samples;
}

}  // namespace earshot::dsp
