#include "dsp/reverb/reverb_send.h"

namespace earshot::dsp {

void LateFeed::take(const TapTable& table, const Folding& folding, double atSeconds, const PathContext& context) {
  paths_.beginTable(context);
  if (table.hasLate) {
    Feed& feed = paths_.follow(table.late.path, atSeconds, context, [](const Feed&) { return true; });
    for (int i = 0; i < kLateWeights; ++i)
      feed.tableGains[i] = table.late.weights[i] * folding.lateGains[i / kNetworks];
    feed.pull = table.late.pull;
  }
  paths_.aimGains(context);
}

void LateFeed::apply(const DelayLine& line, const PathContext& context, std::span<const Route::Branch> branches) {
  const bool isEmptied = !branches.empty() && branches[0].bus->inputs().isReverbEmptied;
  for (Feed& feed : paths_) {
    // To an emptied reverb, a sound that plays on would begin with a step.
    if (isEmptied && feed.wasSounding) {
      feed.gains.reset({});
      feed.weights.reset({});
      feed.aimGains(context);
    }
    const Spline<kLateWeights>::Point weights = feed.gains.step();
    if (context.isFirstBlock) feed.weights.reset(weights);
    feed.weights.push(weights);
    const DelayCurve delay = feed.glide.step(context.timing);
    feed.wasSounding = false;
    if (branches.empty()) continue;
    Block signal;
    line.read(delay, 0, signal.samples);
    feed.wasSounding = signal.samples[kBlockFrames - 1] != 0;
    for (const auto& [bus, share] : branches) {
      Block shared;
      signalKernels().addScaled(signal.samples, share, shared.samples);
      bus->inputs().reverb.feed(shared.samples, feed.weights, feed.pull);
    }
  }
  paths_.age([](const Feed&) {});
}

}  // namespace earshot::dsp
