// Turns each node of an envelope into a diffuse feed, and up to three from its direction.
#include "dsp/feeds/envelope.h"

#include "dsp/primitives/amplitude.h"
#include "dsp/reverb/velvet.h"
#include "dsp/reverb/waves.h"

namespace earshot::dsp {
namespace {

namespace Node = layout::EnvelopeNode;

// Each feed is moved at random by up to this share of the spacing, and by no more than this time, so that a node's
// feeds are uncorrelated and evenly spaced ones make no comb. Chosen by hand: more roughens the envelope.
constexpr double kJitterShare = 0.125, kMaxJitterSeconds = 0.004;

bool isIndex(double value, double count) { return value >= 0 && value < count; }

bool isValid(const double* node) {
  return isIndex(node[Node::octave], kOctaveCount) && isIndex(node[Node::scale], Node::scaleCount) &&
         isIndex(node[Node::step] * spacingSecondsOf(static_cast<int>(node[Node::scale])), Node::longestSeconds) &&
         node[Node::energy] > 0 && std::isfinite(node[Node::energy]);
}

Vector directionOf(const double* node, const std::array<Vector, 3>& axes) {
  Vector direction{};
  for (int axis = 0; axis < 3; ++axis) {
    const double along = node[Node::direction + axis];
    if (!(std::abs(along) <= 2)) return {};
    for (int i = 0; i < 3; ++i) direction[i] += static_cast<float>(along) * axes[axis][i];
  }
  return direction;
}

void addFeeds(const double* node, const WaveShares& panned, int leadSteps, const OctaveBands& bands,
              std::vector<FeedPlan>& feeds) {
  const auto octave = static_cast<unsigned>(node[Node::octave]), scale = static_cast<unsigned>(node[Node::scale]),
             step = static_cast<unsigned>(node[Node::step]);
  const OctaveBand& band = bands[octave];
  const double spacing = spacingSecondsOf(scale) * band.rateHz,
               jitter = std::min(kJitterShare * spacing, kMaxJitterSeconds * band.rateHz);
  // No burst begins before the direct sound.
  const double start = std::max(step - 1.0, 0.0) * spacing + leadSteps * kLeadStepSeconds * band.rateHz;
  const double earliest = std::max(start - band.latencyFrames - jitter, 0.0);
  const float amplitude = safeAmplitude(std::sqrt(node[Node::energy]));
  const unsigned window = windowOf((static_cast<int>(earliest + jitter) << band.halvings) / kBlockFrames);
  const auto add = [&](unsigned input, float share) {
    if (share == 0) return;
    feeds.push_back({amplitude * std::sqrt(share), static_cast<float>(earliest), static_cast<float>(2 * jitter), step,
                     octave, scale, input, window});
  };
  for (int i = 0; i < 3; ++i) add(panned.waves[i], panned.shares[i]);
  add(kWaves, panned.diffuse);
}

}  // namespace

Feed FeedPlan::drawn(uint32_t seed) const {
  // Each run of four nodes takes all patterns, in an order of its own.
  const uint32_t runKey = key() - input - (step % kDiffusePatterns << 8);
  const unsigned pattern = input == kWaves ? (step ^ scrambled(runKey - seed)) % kDiffusePatterns : 0;
  const uint32_t bits = scrambled(key() + pattern + seed);
  Feed feed{uint64_t{key()} << 32 | bits, bits & 1 ? -amplitude : amplitude};
  feed.delayFrames = static_cast<int>(earliestFrames + rangeFrames * fractionOf(bits) + 0.5);
  feed.octave = octave;
  feed.scale = scale;
  feed.input = input + pattern;
  return feed;
}

Envelope::Envelope(std::span<const double> nodes, const EnvelopeFrame& frame, const OctaveBands& bands)
    : seed(frame.seed) {
  feeds.reserve(2 * nodes.size() / Node::stride);
  Vector direction{};
  WaveShares panned;
  for (size_t at = 0; at < nodes.size(); at += Node::stride) {
    const double* node = &nodes[at];
    if (!isValid(node)) continue;
    // The octaves of one moment follow each other, and mostly share a direction.
    if (const Vector next = directionOf(node, frame.axes); next != direction) panned = panAmongWaves(direction = next);
    addFeeds(node, panned, frame.leadSteps, bands, feeds);
  }
  if (feeds.size() > kMaxFeeds) {
    std::ranges::stable_sort(feeds, std::greater(), &FeedPlan::amplitude);
    feeds.resize(kMaxFeeds);
  }
  if (!std::ranges::is_sorted(feeds, {}, &FeedPlan::key)) std::ranges::stable_sort(feeds, {}, &FeedPlan::key);
  WindowedValues energies{};
  Vector flow{};
  const std::array<Vector, kWaves>& waves = waveDirections();
  for (const FeedPlan& feed : feeds) {
    const int halvings = bands[feed.octave].halvings;
    energies[feed.window][feed.octave] += feed.amplitude * feed.amplitude;
    for (int axis = 0; feed.input < kWaves && axis < 3; ++axis)
      flow[axis] += feed.amplitude * feed.amplitude * waves[feed.input][axis];
    const int latestFrames = static_cast<int>(feed.earliestFrames + feed.rangeFrames) + 1;
    blocks[halvings] = std::max(blocks[halvings], (latestFrames << halvings) / kBlockFrames + 2);
  }
  outline = {energies, flow, frame.leadSteps};
  for (const OctaveValues& window : energies) {
    for (int at = 0; at < kBands * kOctaveCount; ++at)
      energy[at / kOctaveCount] += window[at % kOctaveCount] * kOctaveSharesOfBands[at];
  }
}

}  // namespace earshot::dsp
