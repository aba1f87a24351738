#include "dsp/late_feed.h"

namespace earshot::dsp {

void LateFeed::take(const TapTable& table, double atSeconds, const PathContext& context) {
  paths_.beginTable(context);
  if (table.hasLate) {
    Feed& feed = paths_.follow(table.late.path, atSeconds, context, [](const Feed&) { return true; });
    feed.tableGains = table.late.weights;
    feed.pull = table.late.pull;
  }
  paths_.aimGains(context);
}

void LateFeed::apply(const DelayLine& line, const PathContext& context, Reverb* reverb) {
  for (Feed& feed : paths_) {
    const Spline<kLateWeights>::Point weights = feed.gains.step();
    if (context.isFirstBlock) feed.weights.reset(weights);
    feed.weights.push(weights);
    const DelayCurve delay = feed.glide.step(context.timing);
    if (!reverb) continue;
    Block signal;
    line.read(delay, 0, signal.samples);
    reverb->feed(signal.samples, feed.weights, feed.pull);
  }
  paths_.age([](const Feed&) {});
}

}  // namespace earshot::dsp
