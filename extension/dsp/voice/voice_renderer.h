// Renders one voice: its dry sound into its delay line, and from there through its taps and its late reverb to its bus.
//
// It belongs to the audio thread until the voice is done. Other threads see only the VoiceHandle.
#pragma once

#include "dsp/mixer/tap_budget.h"
#include "dsp/primitives/rate_conversion.h"
#include "dsp/voice/bus_route.h"
#include "dsp/voice/table_clock.h"
#include "dsp/voice/tap_renderer.h"
#include "dsp/voice/voice_handle.h"
#include "dsp/voice/voice_reverb.h"

namespace earshot::dsp {

class VoiceRenderer {
 public:
  VoiceRenderer(VoiceStart&& start, Bus& bus, const Hrtf& hrtf, int sampleRate, ClusterPool& clusters,
                const RateConversion& conversion);

  const std::shared_ptr<VoiceHandle>& handle() const { return handle_; }

  // Audio thread.
  void moveTo(Bus& bus) { route_.setTarget(bus); }
  // Audio thread, with each block of a device that is faster than the renderer.
  void gather(int step) {
    if (!isReverberating_) decimated_->gather(step, handle_->transport().pitch);
  }
  // Audio thread, before each block. Takes the newest table, and tells the budget of it.
  void prepare(TapBudget& budget);
  void addWorkTo(Workload& done) const;
  // Audio thread, while the voice before it is rendered.
  void prefetch() const;
  // Audio thread. Adds one block to the bus, and returns the state that the voice is then in.
  Voice::State apply(const Head& head, TapScratch& scratch, const TapThresholds& thresholds);
  // Audio thread, instead of `apply`, while its bus is paused. Ends all but its tail, and returns its state.
  Voice::State endWhilePaused();
  bool isReverberating() const { return isReverberating_; }
  // For how many blocks it has been.
  int tailAge() const { return tailAge_; }
  // Audio thread. Ends it. Its tail rings out as it is.
  void abandonTail() { reverb_.abandon(); }

 private:
  bool hasRoomForTable() const { return taps_.hasRoomForTable() && reverb_.send().hasRoomForTable(); }
  float cappedVolume() const { return std::min(handle_->volume(), table_->volumeCeiling); }
  // Returns the `commonError` of a table that is being taken.
  std::optional<DelayError> followStraightLine(const PathContext& context);
  void followHandle(const TapThresholds& thresholds);
  // Returns whether any of it is still to be heard.
  bool playTaps(const Head& head, TapScratch& scratch, std::span<const BusRoute::Branch> branches);
  // Returns false for silence.
  bool playFlat(std::span<const BusRoute::Branch> branches, float* mono);

  std::shared_ptr<VoiceHandle> handle_;
  std::unique_ptr<Sound> sound_;
  std::unique_ptr<DecimatedSound> decimated_;
  BusRoute route_;
  PathContext context_;
  DrySound dry_;
  DelayLine* line_;
  // Valid until the next is taken.
  const TapTable* table_ = nullptr;
  bool isTableNew_ = false;
  double tableAtSeconds_ = 0;
  double rampEndsAtSeconds_ = 0;
  float uncappedVolume_ = 0;
  // The table's ceiling, and the lower of that and the last table's, which holds for gains that are between the two.
  float ceiling_ = 0, rampCeiling_ = 0;
  int volumeDb_ = 0;
  VoiceTapBudget tapBudget_;
  bool wasAudible_ = true;
  TableClock clock_;
  DelayGlide straight_;
  double straightKey_ = 0;
  TapRenderer taps_;
  VoiceReverb reverb_;
  // Only its tail is left.
  bool isReverberating_ = false;
  int tailAge_ = 0;
  int filterTailFrames_;
  bool isFlat_;
  Ramp<1> flatRamp_;
  Spline<1> flatVolume_;
  // From the end of the last block that held sound to the start of the next block.
  int64_t silentFrames_ = INT32_MAX;
};

}  // namespace earshot::dsp
