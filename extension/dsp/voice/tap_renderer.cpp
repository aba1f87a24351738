#include "dsp/voice/tap_renderer.h"

namespace earshot::dsp {

Taps::Taps(const Hrtf& hrtf) : paths_(layout::TapTable::maxTaps), hrirs_(kMaxOwnHrirs, OwnHrir(hrtf)) {
  for (OwnHrir& hrir : hrirs_) freeHrirs_.push_back(&hrir);
}

void Taps::take(const TapTable& table, const Folding& folding, int hrirs, double atSeconds,
                const PathContext& context) {
  paths_.beginTable(context);
  for (const TapEntry& entry : std::span(table.taps).first(folding.tapCount)) {
    // An HRIR would have to sweep past too many others.
    const auto turnsLittle = [&](const Tap& tap) {
      return !tap.ownHrir || dot(tap.wantedDirection, entry.direction) > 0.25f;
    };
    Tap& tap = paths_.follow(entry.path, atSeconds, context, turnsLittle);

    const auto& planeGains = &entry == &table.taps[folding.tapCount - 1] ? folding.lastPlaneGains : entry.planeGains;
    const Harmonics harmonics = harmonicsOf(entry.direction);
    for (int plane = 0; plane < kPlanes; ++plane) {
      for (int i = 0; i < kHarmonics; ++i) tap.tableGains[plane * kHarmonics + i] = planeGains[plane] * harmonics[i];
    }
    if (!tap.ownHrir) tap.direction.reset(entry.direction);
    tap.direction.aim(entry.direction, context.rampBlocks);
    tap.wantedDirection = entry.direction;
    tap.wantsOwnHrir = entry.ownHrir && hrirs-- > 0;
  }
  paths_.aimGains(context);
}

void Taps::release(Tap& tap) {
  if (tap.ownHrir) freeHrirs_.push_back(tap.ownHrir);
  tap.ownHrir = nullptr;
}

void Taps::stepGains(Tap& tap, const PathContext& context, const Head& head) {
  const bool wantsOwn = tap.wantsOwnHrir && head.wearsHeadphones();
  if (wantsOwn && !tap.ownHrir && !freeHrirs_.empty()) {
    tap.ownHrir = freeHrirs_.back();
    freeHrirs_.pop_back();
    tap.ownHrir->reset();
    const bool isSilent = tap.gains.value() == Ramp<kRowGains>::Point{};
    if (context.isFirstBlock || isSilent) tap.ownShare.reset({1});
  }
  Spline<kRowGains>::Point field = tap.gains.step();
  if (tap.ownHrir) {
    tap.ownShare.aim({wantsOwn ? 1.0f : 0.0f}, context.rampBlocks);
    const float ownShare = tap.ownShare.step()[0];
    Spline<kPlanes>::Point ears;
    for (int plane = 0; plane < kPlanes; ++plane) ears[plane] = field[plane * kHarmonics] * ownShare;
    for (float& gain : field) gain *= 1 - ownShare;
    if (context.isFirstBlock) tap.earGains.reset(ears);
    tap.earGains.push(ears);
    if (!wantsOwn && ownShare == 0 && tap.earGains.older == ears && tap.earGains.old == ears) release(tap);
  }
  if (context.isFirstBlock) tap.fieldGains.reset(field);
  tap.fieldGains.push(field);
}

void Taps::mix(const DelayLine& line, const Head& head, FieldMixer& mixer, Bus::TapInputs& bus) {
  for (auto tap = paths_.begin(); tap != paths_.end(); ++tap) {
    float* signal = mixer.nextSignal();
    line.read(tap->delay, tap + 1 == paths_.end() ? 0 : static_cast<int>(tap[1].delay.frames), signal);
    if (tap->ownHrir) tap->ownHrir->apply(signal, head.toHead(tap->direction.value()), tap->earGains, bus.speakers[0]);
    mixer.add(tap->fieldGains, bus.field);
  }
  mixer.flush(bus.field);
}

void Taps::apply(const DelayLine& line, const PathContext& context, const Head& head, FieldMixer& mixer,
                 Bus::TapInputs* bus) {
  for (Tap& tap : paths_) {
    stepGains(tap, context, head);
    tap.delay = tap.glide.step(context.timing);
    tap.direction.step();
  }
  if (bus) mix(line, head, mixer, *bus);
  paths_.age([this](Tap& tap) { release(tap); });
}

}  // namespace earshot::dsp
