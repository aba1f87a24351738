// Checks and unpacks a tap table, and moves the energy of culled taps elsewhere.
#include "dsp/voice/tap_table.h"

#include <optional>

namespace earshot::dsp {
namespace {

namespace Header = layout::TapTable;
namespace Node = layout::EnvelopeNode;
namespace Tap = layout::Tap;

using BandGains = std::array<float, kBands>;

std::array<float, kTapPlanes> planeGainsOf(const BandGains& gains) {
  const auto [low, mid, high] = gains;
  return {mid, high - mid, low - mid};
}

BandGains bandGainsOf(const TapEntry& tap) {
  const auto [mid, toHigh, toLow] = tap.planeGains;
  return {mid + toLow, mid, mid + toHigh};
}

double finiteOr(double value, double otherwise) { return std::isfinite(value) ? value : otherwise; }

Vector directionAt(const double* xyz) {
  const auto narrow = [](double value) { return static_cast<float>(std::clamp(value, -1e15, 1e15)); };
  if (!std::isfinite(xyz[0] + xyz[1] + xyz[2])) return {};
  return normalized({narrow(xyz[0]), narrow(xyz[1]), narrow(xyz[2])});
}

std::optional<Path> pathOf(double key, double delaySeconds, double rate) {
  // Only a guard against overflow: the pitch is clamped far sooner.
  constexpr double kMaxRate = 100;
  if (!std::isfinite(key) || !std::isfinite(delaySeconds)) return std::nullopt;
  return Path{key, delaySeconds, std::clamp(finiteOr(rate, 0), -kMaxRate, kMaxRate)};
}

std::optional<TapEntry> tapAt(const double* packed) {
  const std::optional<Path> path = pathOf(packed[Tap::key], packed[Tap::delaySeconds], packed[Tap::delayRate]);
  if (!path) return std::nullopt;
  BandGains gains;
  for (int band = 0; band < kBands; ++band) {
    if (!std::isfinite(packed[Tap::gain + band])) return std::nullopt;
    gains[band] = static_cast<float>(std::clamp<double>(packed[Tap::gain + band], -kMaxAmplitude, kMaxAmplitude));
  }
  return TapEntry{.path = *path, .direction = directionAt(packed + Tap::direction), .planeGains = planeGainsOf(gains)};
}

ReverbEntry reverbOf(const double* packed, const std::optional<Path>& path, std::span<const double> nodes,
                     EnvelopeStore& envelopes) {
  if (nodes.size() % Node::stride != 0 || nodes.size() > kOctaveCount * Node::maxPerOctave * Node::stride)
    throw std::invalid_argument("the tap table's envelope is cut short, or has too many nodes");
  const float gain = path ? safeAmplitude(packed[Header::reverbGain]) : 0;
  if (gain == 0 && nodes.empty()) return {};
  EnvelopeFrame frame;
  for (int axis = 0; axis < 3; ++axis) frame.axes[axis] = directionAt(packed + Header::reverbAxes + 3 * axis);
  const double seed = packed[Header::reverbSeed];
  frame.seed = seed >= 0 && seed <= UINT32_MAX ? static_cast<uint32_t>(seed) : 0;
  Path send = path.value_or(Path{});
  frame.leadSteps = envelopes.leadStepsFor(send.delaySeconds);
  send.delaySeconds -= frame.leadSteps * kLeadStepSeconds;
  send.key = send.key * (kMaxLeadSteps + 1) + frame.leadSteps;
  return {send, gain, finiteOr(packed[Header::reverbPlace], 0), envelopes.take(nodes, frame)};
}

void relateToEarliest(std::span<TapEntry> taps) {
  if (taps.empty()) return;
  const Path earliest =
      std::ranges::min_element(taps, {}, [](const TapEntry& tap) { return tap.path.delaySeconds; })->path;
  for (TapEntry& tap : taps) {
    tap.path.lagSeconds = tap.path.delaySeconds - earliest.delaySeconds;
    tap.path.closingRate = std::max(earliest.delayRate - tap.path.delayRate, 0.0);
  }
}

int checkedTapCount(std::span<const double> packed) {
  if (packed.size() < Header::taps) throw std::invalid_argument("the tap table is shorter than its header");
  if (packed[Header::version] != layout::LAYOUT_VERSION) {
    throw std::invalid_argument("the tap table's layout version is not " + std::to_string(layout::LAYOUT_VERSION));
  }
  const double count = packed[Header::tapCount];
  if (!(count >= 0 && count <= Header::maxTaps)) {
    throw std::invalid_argument("a tap table holds 0 to " + std::to_string(Header::maxTaps) + " taps");
  }
  if (packed.size() < Header::taps + count * Tap::stride) {
    throw std::invalid_argument("the tap table is shorter than its tap count says");
  }
  return static_cast<int>(count);
}

}  // namespace

void TapTable::parse(std::span<const double> packed, EnvelopeStore& envelopes) {
  const int count = checkedTapCount(packed);
  timeSeconds = finiteOr(packed[Header::timeSeconds], 0);
  volumeCeiling = safeAmplitude(packed[Header::volumeCeiling]);
  // Only guards: the simulation asks for less.
  constexpr double kLongestRampSeconds = 4, kLongestCoastSeconds = 8;
  onsetShare = std::clamp(finiteOr(packed[Header::onsetShare], 0), 0.0, 1.0);
  coastSeconds = std::clamp(finiteOr(packed[Header::coastSeconds], 0), 0.0, kLongestCoastSeconds);
  rampSeconds = std::clamp(finiteOr(packed[Header::rampSeconds], 0), 0.0, kLongestRampSeconds);
  const auto line =
      pathOf(packed[Header::reverbKey], packed[Header::reverbDelaySeconds], packed[Header::reverbDelayRate]);
  straight = line.value_or(Path{});
  reverb = reverbOf(packed.data(), line, packed.subspan(Header::taps + count * Tap::stride), envelopes);
  tapCount = 0;
  for (int i = 0; i < count; ++i) {
    const double* row = packed.data() + Header::taps + i * Tap::stride;
    const std::optional<TapEntry> tap = tapAt(row);
    if (!tap) continue;
    ranks[tapCount].ownHrir = row[Tap::ownHrir] > 0 && tap->direction != Vector{};
    taps[tapCount++] = *tap;
  }
  relateToEarliest(std::span(taps).first(tapCount));
  BandEnergies rest{};
  for (int i = tapCount - 1, levelDb = kSilentLevelDb; i >= 0; --i) {
    float energy = 0;
    for (int band = 0; const float gain : bandGainsOf(taps[i])) {
      rest[band++] += gain * gain;
      energy += gain * gain / kBands;
    }
    levelDb = std::max(levelDb, levelDbOf(energy));
    ranks[i].levelDb = static_cast<int16_t>(levelDb);
    taps[i].energyFromHere = rest;
  }
}

double TapTable::longestDelaySeconds() const {
  double longest = reverb.path.delaySeconds;
  for (const TapEntry& tap : std::span(taps).first(tapCount)) longest = std::max(longest, tap.path.delaySeconds);
  return longest;
}

int levelDbOf(float energy) {
  return energy > 0
             ? static_cast<int>(std::clamp<float>(std::floor(10 * std::log10(energy)), kSilentLevelDb, kLoudestLevelDb))
             : kSilentLevelDb;
}

TapCulling::TapCulling(const TapTable& table, int keptTaps) : tapCount(std::min(table.tapCount, keptTaps)) {
  // Culled taps add at most this many times the reverb's own energy to it, which raises it by 6 dB. Chosen by hand:
  // more would turn a faint reverb into a room that is not there, and less makes the last tap stand out.
  constexpr float kMaxCulledPerReverbEnergy = 3;
  if (tapCount == 0) return;
  lastPlaneGains = table.taps[tapCount - 1].planeGains;
  if (tapCount == table.tapCount) return;
  BandGains gains = bandGainsOf(table.taps[tapCount - 1]);
  for (int band = 0; band < kBands; ++band) {
    const float culled = table.taps[tapCount].energyFromHere[band], reverb = table.reverb.energyIn(band);
    const float intoReverb = std::min(culled, kMaxCulledPerReverbEnergy * reverb);
    if (reverb > 0) reverbGains[band] = std::sqrt(1 + intoReverb / reverb);
    gains[band] = std::copysign(std::sqrt(gains[band] * gains[band] + culled - intoReverb), gains[band]);
  }
  lastPlaneGains = planeGainsOf(gains);
}

}  // namespace earshot::dsp
