// Gives each octave the lowest rate that carries it, and adds up its filters' delays.
#include "dsp/reverb/octave_bands.h"

#include "dsp/reverb/crossover.h"

namespace earshot::dsp {
namespace {

// The half-band filters keep aliases 65 dB down up to this share of the rate that they leave.
constexpr double kAliasFreeCycles = 0.26;

struct Steepness {
  int sectionCount;
  double selectivity;
};
// For each edge, from the lowest. All stop bands are about 70 dB down. Chosen by hand: with wider edges, an octave
// that rings longer drowns its neighbour. Narrower ones ring themselves, which in the bass spoils short decays.
constexpr std::array<Steepness, kOctaveCount - 1> kEdges = {
    {{3, 0.5}, {4, 0.68}, {4, 0.68}, {5, 0.82}, {6, 0.9}, {6, 0.9}}};

double lowEdgeHz(int octave) { return octave > 0 ? kOctaveEdgesHz[octave - 1] : kOctaveEdgesHz[0] / 2; }

double latencySecondsOf(const OctaveBands& bands, int octave, int sampleRate) {
  constexpr int kPoints = 16;
  double seconds = kHalfBandLatencyFrames * ((1 << bands[octave].halvings) - 1.0) / sampleRate;
  for (const double allpassSeconds : kAllpassSeconds) seconds += allpassSeconds;
  for (int point = 0; point < kPoints; ++point) {
    const double hz = lowEdgeHz(octave) * (1 + (point + 0.5) / kPoints);
    for (const OctaveBand& band : std::span(bands).subspan(std::max(octave, 1)))
      seconds += delayFramesOf(band.crossover, std::min(hz / band.rateHz, kMaxCyclesPerFrame)) / band.rateHz / kPoints;
  }
  return seconds;
}

}  // namespace

OctaveBands octaveBandsAt(int sampleRate) {
  OctaveBands bands;
  for (int octave = kOctaveCount - 1, halvings = 0; octave >= 0; --octave) {
    const bool isTop = octave == kOctaveCount - 1;
    if (!isTop && halvings < kMaxHalvings && lowEdgeHz(octave + 1) * (2 << halvings) <= kAliasFreeCycles * sampleRate)
      ++halvings;
    OctaveBand& band = bands[octave];
    band.halvings = halvings;
    band.rateHz = 1.0 * sampleRate / (1 << halvings);
    band.highCycles = isTop ? 0.5 : std::min(lowEdgeHz(octave + 1) / band.rateHz, kMaxCyclesPerFrame);
    if (octave == 0) continue;
    band.lowCycles = std::min(lowEdgeHz(octave) / band.rateHz, kMaxCyclesPerFrame);
    band.crossover = designCrossover(band.lowCycles, kEdges[octave - 1].sectionCount, kEdges[octave - 1].selectivity);
  }
  for (int octave = 0; octave < kOctaveCount; ++octave)
    bands[octave].latencyFrames = latencySecondsOf(bands, octave, sampleRate) * bands[octave].rateHz;
  return bands;
}

int bandOf(int octave) {
  return (kOctaveCentresHz[octave] >= layout::Bands::lowMidHz) + (kOctaveCentresHz[octave] >= layout::Bands::midHighHz);
}

}  // namespace earshot::dsp
