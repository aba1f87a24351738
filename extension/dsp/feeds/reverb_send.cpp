// Follows the send's delay and gain from table to table, and reads one block.
#include "dsp/feeds/reverb_send.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

void ReverbSend::take(const TapTable& table, const TapCulling& culling, double atSeconds, const PathContext& context) {
  const float midGain = culling.reverbGains[1];
  paths_.beginTable(context);
  if (table.reverb.gain > 0)
    paths_.follow(table.reverb.path, atSeconds, context, [](const Send&) { return true; }).tableGains = {
        table.reverb.gain * midGain};
  paths_.retargetGains(context);
  for (int band = 0; band < kBands; ++band) bandWeights_[band] = std::pow(culling.reverbGains[band] / midGain, 2.0f);
}

void ReverbSend::restart(const PathContext& context) {
  for (Send& send : paths_) {
    if (!send.wasSounding) continue;
    send.gains.reset({});
    send.gain.reset({});
    send.beginRamp(context.rampBlocks, 0);
    send.retargetGains(context);
  }
}

float ReverbSend::apply(const DelayLine* line, const PathContext& context, float* out) {
  const SignalKernels& kernels = signalKernels();
  for (Send& send : paths_) {
    send.continueRamp(context);
    const Spline<1>::Point gain = send.gains.step();
    if (context.isFirstBlock) send.gain.reset(gain);
    send.gain.push(gain);
    const DelayCurve delay = send.glide.step(context.timing);
    send.wasSounding = false;
    if (!line) continue;
    Block signal;
    line->read(delay, 0, signal.samples);
    send.wasSounding = signal.samples[kBlockFrames - 1] != 0;
    kernels.addScaled(signal.samples, send.gain.curve(0), out);
  }
  paths_.age([](const Send&) {});
  return line ? kernels.energy(out) : 0;
}

}  // namespace earshot::dsp
