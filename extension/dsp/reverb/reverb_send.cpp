// The reverb's input: reads a voice's delay line, and adds the signal to the reverb of each bus that the voice plays
// on.
#include "dsp/reverb/reverb_send.h"

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {

void ReverbSend::take(const TapTable& table, const TapCulling& culling, double atSeconds, const PathContext& context) {
  paths_.beginTable(context);
  if (table.hasReverb) {
    Send& send = paths_.follow(table.reverb.path, atSeconds, context, [](const Send&) { return true; });
    for (int i = 0; i < kSendWeights; ++i)
      send.tableGains[i] = table.reverb.weights[i] * culling.reverbGains[i / kFdnCount];
    send.meanDirection = table.reverb.meanDirection;
  }
  paths_.retargetGains(context);
}

void ReverbSend::apply(const DelayLine& line, const PathContext& context, std::span<const BusRoute::Branch> branches) {
  const bool isCleared = !branches.empty() && branches[0].bus->inputs().isReverbCleared;
  for (Send& send : paths_) {
    // A sound that plays on would enter the cleared reverb with a click, so it fades in again.
    if (isCleared && send.wasSounding) {
      send.gains.reset({});
      send.weights.reset({});
      send.retargetGains(context);
    }
    const Spline<kSendWeights>::Point weights = send.gains.step();
    if (context.isFirstBlock) send.weights.reset(weights);
    send.weights.push(weights);
    const DelayCurve delay = send.glide.step(context.timing);
    send.wasSounding = false;
    if (branches.empty()) continue;
    Block signal;
    line.read(delay, 0, signal.samples);
    send.wasSounding = signal.samples[kBlockFrames - 1] != 0;
    for (const auto& [bus, share] : branches) {
      Block scaled;
      signalKernels().addScaled(signal.samples, share, scaled.samples);
      bus->inputs().reverb.addInput(scaled.samples, send.weights, send.meanDirection);
    }
  }
  paths_.age([](const Send&) {});
}

}  // namespace earshot::dsp
