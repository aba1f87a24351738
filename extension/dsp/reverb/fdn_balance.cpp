// Measures the lossless FDN's energy by band and time window, and corrects its pulses' gains by Gauss-Newton steps.
#include "dsp/reverb/fdn_balance.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dsp/primitives/symmetric_system.h"

namespace earshot::dsp {
namespace {

struct BalancedBand {
  double lowHz;
  double highHz;
  // Power is evened out in windows that grow from this length. After `seconds`, they are long enough to need no help.
  double firstWindowSeconds;
  double seconds;
};

// The bands in which reverb is measured, a little narrower at the low crossover. The times were chosen by hand, longer
// for narrower bands. Shorter or more windows even out finer detail, but each is one more equation for the same pulses.
constexpr BalancedBand kBalancedBands[] = {{72, layout::Bands::lowMidHz - 12, 0.025, 4},
                                           {layout::Bands::lowMidHz + 12, layout::Bands::midHighHz, 0.008, 1.2},
                                           {layout::Bands::midHighHz, 8000, 0.006, 0.4}};
// Each window is this factor longer than the last. Chosen by hand: smaller gives more windows.
constexpr double kWindowGrowth = 1.35;
constexpr int kMaxWindows = 48;
// Chosen by hand. More steps fit more closely, and lengthen start-up.
constexpr int kIterations = 6;
// The regularisation of a step. Chosen by hand: larger is steadier, and converges more slowly.
constexpr double kStepRidge = 1e-3;
// A band's energy is sampled this often for each cycle of its top frequency. Chosen by hand, a little over Nyquist's 2:
// more lengthens start-up.
constexpr double kSamplesPerCycle = 2.3;

using PerLine = std::array<float, kFdnLines>;
using PerPulse = std::array<float, kMaxPulses>;

// The pressure output after a unit pulse into each line. The transposed FDN gives all of them in one run.
std::vector<PerLine> lineResponses(const FdnDesign& design, int frames) {
  std::vector<PerLine> responses(frames);
  for (int i = 0; i < kFdnLines; ++i) responses[0][i] = kHadamardGain * kOutputSigns[i];
  std::vector<Block> lines(kFdnLines), mixed(kFdnLines);
  float* mixedLines[kFdnLines];
  for (int i = 0; i < kFdnLines; ++i) mixedLines[i] = mixed[i].samples;
  for (int first = kBlockFrames; first < frames; first += kBlockFrames) {
    const int count = std::min(kBlockFrames, frames - first);
    for (int i = 0; i < kFdnLines; ++i) {
      const int from = first - design[i].frames;
      const float gain = kHadamardGain * design[i].sign;
      for (int n = 0; n < count; ++n) lines[i].samples[n] = from + n < 0 ? 0 : gain * responses[from + n][i];
    }
    fdnKernels().mixFeedback(lines.data(), mixedLines);
    for (int n = 0; n < count; ++n) {
      for (int i = 0; i < kFdnLines; ++i) responses[first + n][i] = mixed[i].samples[n];
    }
  }
  return responses;
}

// Butterworth edges of order 8, from state-variable sections. Unlike those of bus_controls.cpp they have a high-pass
// output, and filter all lines at once.
void bandPass(std::vector<PerLine>& signals, const BalancedBand& band, int sampleRate) {
  constexpr int kSections = 4;
  for (int section = 0; section < 2 * kSections; ++section) {
    const float isHighPass = section < kSections;
    const float g = std::tan(std::numbers::pi * cyclesPerFrame(isHighPass ? band.lowHz : band.highHz, sampleRate));
    const float damping = 2 * std::sin(std::numbers::pi * (section % kSections + 0.5) / (2 * kSections));
    const float scale = 1 / (1 + g * (g + damping));
    PerLine bandState{}, lowState{};
    for (PerLine& frame : signals) {
      for (int i = 0; i < kFdnLines; ++i) {
        const float high = (frame[i] - (damping + g) * bandState[i] - lowState[i]) * scale;
        const float middle = g * high + bandState[i];
        const float low = g * middle + lowState[i];
        bandState[i] = g * high + middle;
        lowState[i] = g * middle + low;
        frame[i] = low + isHighPass * (high - low);
      }
    }
  }
}

struct Window {
  // For each instant, what each pulse adds to the band at a gain of 1.
  std::vector<PerPulse> instants;
  double wantedEnergy = 0;
};

void addWindows(const FdnDesign& design, const BalancedBand& band, int sampleRate, std::vector<Window>& windows) {
  const int frames = band.seconds * sampleRate;
  std::vector<PerLine> responses = lineResponses(design, frames);
  bandPass(responses, band, sampleRate);
  // The power of white noise that starts at time 0 builds up as the filter's own energy does.
  std::vector<PerLine> ringing(sampleRate / 8);
  ringing[0][0] = 1;
  bandPass(ringing, band, sampleRate);

  const int stride = std::max<int>(1, sampleRate / (kSamplesPerCycle * band.highHz));
  double windowFrames = band.firstWindowSeconds * sampleRate;
  double windowEnd = 0;
  double whitePower = 0;
  for (int frame = 0; frame < frames; ++frame) {
    if (frame < std::ssize(ringing)) whitePower += ringing[frame][0] * ringing[frame][0];
    if (frame % stride != 0) continue;
    if (frame >= windowEnd) {
      windowEnd += windowFrames;
      if (windowEnd > frames) return;
      windows.emplace_back().instants.reserve(windowFrames / stride + 2);
      windowFrames *= kWindowGrowth;
    }
    windows.back().wantedEnergy += whitePower;
    float* added = windows.back().instants.emplace_back().data();
    for (int i = 0; i < kFdnLines; ++i) {
      for (const Pulse& pulse : design[i].pulses) {
        *added++ = frame < pulse.delayFrames ? 0 : responses[frame - pulse.delayFrames][i];
      }
    }
  }
}

float dot(const PerPulse& a, const PerPulse& b) {
  float sums[4] = {};
  for (int first = 0; first < kMaxPulses; first += 4) {
    for (int part = 0; part < 4; ++part) sums[part] += a[first + part] * b[first + part];
  }
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// A Gauss-Newton step: the smallest change of gains that would give every window its energy.
void gaussNewtonStep(PerPulse& gains, const std::vector<Window>& windows) {
  SymmetricSystem<kMaxWindows> system{static_cast<int>(windows.size())};
  std::vector<PerPulse> gradients;
  for (int w = 0; w < system.size; ++w) {
    PerPulse gradient{};
    double energy = 0;
    for (const PerPulse& instant : windows[w].instants) {
      const float sample = dot(instant, gains);
      energy += sample * sample;
      for (int p = 0; p < kMaxPulses; ++p) gradient[p] += 2 * sample * instant[p];
    }
    gradients.push_back(gradient);
    system.right[w] = windows[w].wantedEnergy - energy;
    for (int earlier = 0; earlier <= w; ++earlier) system.matrix[earlier][w] = dot(gradients[earlier], gradient);
  }
  const auto steps = system.solve(kStepRidge);
  for (int w = 0; w < system.size; ++w) {
    for (int p = 0; p < kMaxPulses; ++p) gains[p] += steps[w] * gradients[w][p];
  }
}

}  // namespace

void balanceFdn(FdnDesign& design, int sampleRate) {
  std::vector<Window> windows;
  for (const BalancedBand& band : kBalancedBands) {
    if (3 * band.lowHz < sampleRate) addWindows(design, band, sampleRate, windows);
  }
  if (windows.size() > kMaxWindows) throw std::logic_error("the FDN's balance has too many windows");

  PerPulse gains{};
  const auto forEachPulse = [&](auto body) {
    int p = 0;
    for (FdnLineDesign& line : design) {
      for (Pulse& pulse : line.pulses) body(pulse, gains[p++]);
    }
  };
  forEachPulse([](const Pulse& pulse, float& gain) { gain = pulse.gain; });
  for (int i = 0; i < kIterations; ++i) gaussNewtonStep(gains, windows);
  forEachPulse([](Pulse& pulse, float gain) { pulse.gain = gain; });
}

}  // namespace earshot::dsp
