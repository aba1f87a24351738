// Ramps each tap's gains, and sends it through ambisonics or an HRIR of its own.
#include "dsp/voice/tap_renderer.h"

namespace earshot::dsp {
namespace {

// A tap with an HRIR that turns by more than this (75°) between tables is crossfaded, since it would sweep audibly
// through the HRIRs between. Chosen by hand: a smaller angle also crossfades sources that pass close by.
constexpr float kMinTurnCosine = 0.25f;

void mixLowBand(const DelayLine& line, const DelayCurve& delay, const Spline<kRowGains>& gains, LowBandField& field) {
  constexpr int kFirst = kLowDifference * kHarmonics;
  if (gains.curve(kFirst + kPressure).isZero()) return;
  std::array<Curve, kHarmonics> curves;
  for (int harmonic = 0; harmonic < kHarmonics; ++harmonic) curves[harmonic] = gains.curve(kFirst + harmonic);
  float signal[kBlockFrames];
  line.readLowBand(delay, signal);
  field.add(signal, curves);
}

}  // namespace

TapRenderer::TapRenderer(const Hrtf& hrtf) : paths_(layout::TapTable::maxTaps), hrirs_(kMaxOwnHrirs, TapHrir(hrtf)) {
  for (TapHrir& hrir : hrirs_) freeHrirs_.push_back(&hrir);
}

void TapRenderer::take(const TapTable& table, const TapCulling& culling, int hrirs, double atSeconds,
                       const PathContext& context) {
  paths_.beginTable(context);
  for (const TapEntry& entry : std::span(table.taps).first(culling.tapCount)) {
    const auto isSmallTurn = [&](const Tap& tap) {
      return !tap.ownHrir || dot(tap.wantedDirection, entry.direction) > kMinTurnCosine;
    };
    Tap& tap = paths_.follow(entry.path, atSeconds, context, isSmallTurn);

    auto planeGains = &entry == &table.taps[culling.tapCount - 1] ? culling.lastPlaneGains : entry.planeGains;
    planeGains[kLowDifference] =
        lateLowDifference(planeGains[kFullBand], planeGains[kLowDifference],
                          LowBandLine::kLookAheadSeconds - std::max(entry.path.delaySeconds, 0.0));
    const Harmonics harmonics = harmonicsOf(entry.direction);
    for (int plane = 0; plane < kTapPlanes; ++plane) {
      for (int i = 0; i < kHarmonics; ++i) tap.tableGains[plane * kHarmonics + i] = planeGains[plane] * harmonics[i];
    }
    if (!tap.ownHrir) tap.direction.reset(entry.direction);
    tap.direction.setTarget(entry.direction, context.tableBlocks);
    tap.wantedDirection = entry.direction;
    tap.wantsOwnHrir = table.ranks[&entry - table.taps.data()].ownHrir && hrirs-- > 0;
  }
  paths_.retargetGains(context);
}

float TapRenderer::growthTo(const TapTable& table, const PathContext& context) const {
  // In nepers a second, 35 dB: a little over the simulation's own pace. It bounds the curve from or to silence. Chosen
  // by hand: more puts all of such a change at one end of the ramp.
  constexpr float kMostGrowth = 4;
  const float most = kMostGrowth * kBlockFrames / static_cast<float>(context.timing.sampleRate);
  if (context.onsetShare > 0) return std::min(-std::log(context.onsetShare) / context.tableBlocks, most);
  BandEnergies now{};
  for (const Tap& tap : paths_.all()) {
    const auto& gains = tap.gains.target();
    const float mid = gains[0], low = mid + gains[kLowDifference * kHarmonics],
                high = mid + gains[kHighDifference * kHarmonics];
    for (int band = 0; const float gain : {low, mid, high}) now[band++] += gain * gain;
  }
  BandEnergies growths{};
  for (int band = 0; band < kBands; ++band) {
    const float wanted = table.tapCount > 0 ? table.taps[0].energyFromHere[band] * context.volume * context.volume : 0;
    const float growth = std::log(wanted / (now[band] * context.volumeChange * context.volumeChange)) / 2;
    if (!std::isnan(growth)) growths[band] = std::clamp(growth / context.tableBlocks, -most, most);
  }
  return (std::ranges::min(growths) + std::ranges::max(growths)) / 2;
}

void TapRenderer::release(Tap& tap) {
  if (tap.ownHrir) freeHrirs_.push_back(tap.ownHrir);
  tap.ownHrir = nullptr;
}

void TapRenderer::stepGains(Tap& tap, const PathContext& context, const Head& head) {
  const bool wantsHrir = tap.wantsOwnHrir && head.isBinaural();
  if (wantsHrir && !tap.ownHrir && !freeHrirs_.empty()) {
    tap.ownHrir = freeHrirs_.back();
    freeHrirs_.pop_back();
    tap.ownHrir->reset();
    const bool isSilent = tap.gains.value() == Ramp<kRowGains>::Point{};
    if (context.isFirstBlock || isSilent) tap.hrirShare.reset({1});
  }
  tap.continueRamp(context);
  Spline<kRowGains>::Point field = tap.gains.step();
  if (tap.ownHrir) {
    tap.hrirShare.setTarget({wantsHrir ? 1.0f : 0.0f}, context.rampBlocks);
    const float hrirShare = tap.hrirShare.step()[0];
    Spline<kPlanes>::Point ears;
    for (int plane = 0; plane < kPlanes; ++plane) ears[plane] = field[plane * kHarmonics] * hrirShare;
    // In the low band the ambisonic decoder is as exact as an HRIR.
    for (float& gain : std::span(field).first(kFieldChannels)) gain *= 1 - hrirShare;
    if (context.isFirstBlock) tap.earGains.reset(ears);
    tap.earGains.push(ears);
    if (!wantsHrir && hrirShare == 0 && tap.earGains.older == ears && tap.earGains.old == ears) release(tap);
  }
  if (context.isFirstBlock) tap.fieldGains.reset(field);
  tap.fieldGains.push(field);
}

void TapRenderer::mix(const DelayLine& line, const Head& head, TapScratch& scratch, Bus::TapInputs& bus) {
  for (auto tap = paths_.begin(); tap != paths_.end(); ++tap) {
    float* signal = scratch.encoder.nextSignal();
    line.read(tap->delay, tap + 1 == paths_.end() ? 0 : static_cast<int>(tap[1].delay.frames), signal);
    if (tap->ownHrir)
      tap->ownHrir->apply(signal, head.toHead(tap->direction.value()), tap->earGains, scratch.hrir, bus.speakers[0]);
    scratch.encoder.add(tap->fieldGains, bus.field);
    mixLowBand(line, tap->delay, tap->fieldGains, bus.lowBand);
  }
  scratch.encoder.flush(bus.field);
}

void TapRenderer::prefetch(const DelayLine& line) const {
  const std::span<const Tap> taps = paths_.all();
  if (taps.empty()) return;
  dsp::prefetch(taps.data(), taps.size());
  line.prefetch(static_cast<int>(taps[0].delay.frames));
  if (taps[0].ownHrir) taps[0].ownHrir->prefetch();
}

void TapRenderer::apply(const DelayLine& line, const PathContext& context, const Head& head, TapScratch& scratch,
                        Bus::TapInputs* bus) {
  for (Tap& tap : paths_) {
    stepGains(tap, context, head);
    tap.delay = tap.glide.step(context.timing);
    if (bus) line.prefetchLowBand(tap.delay);
    tap.direction.step();
  }
  if (bus) mix(line, head, scratch, *bus);
  paths_.age([this](Tap& tap) { release(tap); });
}

}  // namespace earshot::dsp
