// Crossfades a voice from one bus to another.
#include "dsp/voice/bus_route.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

std::span<const BusRoute::Branch> BusRoute::step(bool isFirstBlock, int rampBlocks) {
  auto& [current, former] = branches_;
  if (wanted_ && wanted_ != current.bus && !former.bus) {
    former.bus = isFirstBlock ? nullptr : current.bus;
    current.bus = wanted_;
    ramp_.reset({0});
    ramp_.setTarget({1}, rampBlocks);
    newShare_.reset({0});
  }
  if (former.bus) {
    newShare_.push(ramp_.step());
    current.share = newShare_.curve(0);
    former.share = {1 - current.share.start, -current.share.slope, -current.share.curvature};
    if (former.share.isZero()) former.bus = nullptr;
  }
  return std::span(branches_).first(former.bus ? 2 : 1);
}

void distributeCrossfade(Bus::TapInputs& crossfadeMix, std::span<const BusRoute::Branch> branches) {
  const SignalKernels& kernels = signalKernels();
  for (const auto& [bus, share] : branches) {
    Bus::TapInputs& inputs = bus->inputs();
    for (int channel = 0; channel < kFieldChannels; ++channel)
      kernels.addScaled(crossfadeMix.field[channel].samples, share, inputs.field[channel].samples);
    inputs.lowBand.add(crossfadeMix.lowBand, share);
    for (int plane = 0; plane < kPlanes; ++plane) {
      for (int ear = 0; ear < kEars; ++ear)
        kernels.addScaled(crossfadeMix.speakers[0][plane][ear].samples, share, inputs.speakers[0][plane][ear].samples);
    }
  }
  crossfadeMix.field.fill({});
  crossfadeMix.lowBand.clear();
  crossfadeMix.speakers[0].fill({});
}

}  // namespace earshot::dsp
