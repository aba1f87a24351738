// A voice's taps, from its delay line to its bus.
#pragma once

#include "dsp/mixer/bus.h"
#include "dsp/spatial/ambisonic_encoder.h"
#include "dsp/spatial/tap_hrir.h"
#include "dsp/voice/path_set.h"

namespace earshot::dsp {

class Taps {
 public:
  explicit Taps(const Hrtf& hrtf);

  bool hasRoomForTable() const { return paths_.hasRoomForTable(); }
  void take(const TapTable& table, const Folding& folding, int hrirs, double atSeconds, const PathContext& context);
  void aimGains(const PathContext& context) { paths_.aimGains(context); }

  // With no bus, the taps move on in silence.
  void apply(const DelayLine& line, const PathContext& context, const Head& head, FieldMixer& mixer,
             Bus::TapInputs* bus);
  // With those that are fading out.
  int count() const { return paths_.size(); }
  int hrirCount() const { return kMaxOwnHrirs - static_cast<int>(freeHrirs_.size()); }
  double longestDelaySeconds() const { return paths_.longestDelaySeconds(); }

 private:
  // Further taps that ask for one go through the field.
  static constexpr int kMaxOwnHrirs = 8;

  struct Tap : LivePath<kRowGains> {
    DelayCurve delay;
    Vector wantedDirection{};
    Ramp<3> direction;
    bool wantsOwnHrir = false;
    OwnHrir* ownHrir = nullptr;
    Ramp<1> ownShare;
    Spline<kRowGains> fieldGains;
    Spline<kPlanes> earGains;
  };

  void stepGains(Tap& tap, const PathContext& context, const Head& head);
  void mix(const DelayLine& line, const Head& head, FieldMixer& mixer, Bus::TapInputs& bus);
  void release(Tap& tap);

  PathSet<Tap> paths_;
  std::vector<OwnHrir> hrirs_;
  std::vector<OwnHrir*> freeHrirs_;
};

}  // namespace earshot::dsp
