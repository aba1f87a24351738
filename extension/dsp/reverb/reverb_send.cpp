// Follows the send's delay and gain from table to table, and writes one block of the history.
#include "dsp/reverb/reverb_send.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

void ReverbSend::take(const TapTable& table, const TapCulling& culling, double atSeconds, const PathContext& context) {
  paths_.beginTable(context);
  if (table.reverb.gain > 0)
    paths_.follow(table.reverb.path, atSeconds, context, [](const Send&) { return true; }).tableGains = {
        table.reverb.gain};
  paths_.retargetGains(context);
  if (context.isFirstBlock) {
    bandRamp_.reset(culling.reverbGains);
    bandGains_.reset(culling.reverbGains);
  }
  bandRamp_.setTarget(culling.reverbGains, context.rampBlocks);
}

void ReverbSend::restart(const PathContext& context) {
  for (Send& send : paths_) {
    if (!send.wasSounding) continue;
    send.gains.reset({});
    send.gain.reset({});
    send.retargetGains(context);
  }
}

void ReverbSend::apply(const DelayLine* line, const PathContext& context, OctaveHistory& history) {
  const SignalKernels& kernels = signalKernels();
  Block sum;
  for (Send& send : paths_) {
    const Spline<1>::Point gain = send.gains.step();
    if (context.isFirstBlock) send.gain.reset(gain);
    send.gain.push(gain);
    const DelayCurve delay = send.glide.step(context.timing);
    send.wasSounding = false;
    if (!line) continue;
    Block signal;
    line->read(delay, 0, signal.samples);
    send.wasSounding = signal.samples[kBlockFrames - 1] != 0;
    kernels.addScaled(signal.samples, send.gain.curve(0), sum.samples);
  }
  paths_.age([](const Send&) {});
  bandGains_.push(bandRamp_.step());
  history.write(line && kernels.energy(sum.samples) > 0 ? sum.samples : nullptr, bandGains_);
}

}  // namespace earshot::dsp
