// Renders a voice's taps (its direct sound and early reflections) from its delay line to its bus.
#pragma once

#include "dsp/mixer/bus.h"
#include "dsp/spatial/ambisonic_encoder.h"
#include "dsp/spatial/tap_hrir.h"
#include "dsp/voice/path_set.h"
#include "dsp/voice/tap_kernels.h"

namespace earshot::dsp {

// What the voices take turns with, so that it stays in the cache.
struct TapScratch {
  TapScratch(const Hrtf& hrtf, int sampleRate) : hrir(hrtf), crossfadeMix(sampleRate) {}

  AmbisonicEncoder encoder;
  TapHrir::Scratch hrir;
  // Of a voice that is changing its bus. It is silent before and after.
  Bus::TapInputs crossfadeMix;
};

class TapRenderer {
 public:
  explicit TapRenderer(const Hrtf& hrtf);

  bool hasRoomForTable() const { return paths_.hasRoomForTable(); }
  // The `PathContext::growth` with which the taps' level goes to the table's evenly in decibels.
  float growthTo(const TapTable& table, const PathContext& context) const;
  void take(const TapTable& table, const TapCulling& culling, int hrirs, double atSeconds, const PathContext& context);
  void retargetGains(const PathContext& context) { paths_.retargetGains(context); }

  void prefetch(const DelayLine& line) const;
  // With no bus, the delays and gains advance but nothing is rendered.
  void apply(const DelayLine& line, const PathContext& context, const Head& head, TapScratch& scratch,
             Bus::TapInputs* bus);
  // Including those that are fading out.
  int count() const { return paths_.size(); }
  int hrirCount() const { return kMaxOwnHrirs - static_cast<int>(freeHrirs_.size()); }
  double longestDelaySeconds() const { return paths_.longestDelaySeconds(); }

 private:
  // For each voice. Further taps that ask for an HRIR go through ambisonics. Chosen by hand: each takes memory in every
  // voice, used or not.
  static constexpr int kMaxOwnHrirs = 8;

  struct Tap : LivePath<kRowGains> {
    DelayCurve delay;
    Vector wantedDirection{};
    Ramp<3> direction;
    bool wantsOwnHrir = false;
    TapHrir* ownHrir = nullptr;
    Ramp<1> hrirShare;
    Spline<kRowGains> fieldGains;
    Spline<kPlanes> earGains;
  };

  void stepGains(Tap& tap, const PathContext& context, const Head& head);
  void mix(const DelayLine& line, const Head& head, TapScratch& scratch, Bus::TapInputs& bus);
  void release(Tap& tap);

  PathSet<Tap> paths_;
  std::vector<TapHrir> hrirs_;
  std::vector<TapHrir*> freeHrirs_;
};

}  // namespace earshot::dsp
