// Refines a row of wide triangles. A triangle is the sum of three of half its width, so those that are kept cover all
// times however the choice falls.
#include "propagation/envelope/envelope.h"

#include <stdexcept>
#include <utility>

#include "propagation/envelope/decay_curve.h"
#include "propagation/envelope/projection.h"

namespace earshot::rays {
namespace {

namespace At = layout::Echogram;
namespace Node = layout::EnvelopeNode;
namespace Summary = layout::ReverbSummary;

// An octave ends 60 dB under its late part, or 90 dB under the strongest octave. The late part begins 50 ms after the
// onset, since outdoors the ground's scatter is most of the energy. It counts as at least −20 dB.
constexpr double kLastShare = 1e-6, kLastShareOfStrongest = 1e-9;
constexpr double kLateSeconds = 0.05, kMinLateShare = 0.01;
// What a diffuser has been fed still comes out after a door has shut. So the spacing is at most 85 ms until an octave
// has fallen by 25 dB or lasted 1.5 s, and twice that until 40 dB or 3 s. Chosen by hand: finer follows sooner, and
// costs more feeds.
constexpr int kPromptScale = 4;
constexpr std::array kPromptShares = {3e-3, 1e-4}, kPromptSeconds = {1.5, 3.0};
// A node is refined where the level changes by more than 4 dB in a spacing, or the energy fills under two thirds of it.
// Each limit is eased by so much for each decibel that the node is under the whole. Chosen by hand: tighter limits
// follow the echogram more closely, and cost more feeds.
constexpr double kMaxStepDb = 4, kStepEasing = 0.1;
constexpr double kMaxUnevenness = 1.5, kUnevennessEasing = 0.03;
// A fainter node (−55 dB) is never refined. Chosen by hand: its shape is noise, and is not heard.
constexpr double kFaintestRefined = 3e-6;
// With so many nodes, an octave is no longer refined for its shape. The rest of `maxPerOctave` is for its start, which
// is always refined.
constexpr int kMaxForShape = 72;
// An envelope that is cut off fades over this last share of its time. Chosen by hand: less is heard as a stop.
constexpr double kFadeShare = 0.25;

double spacingOf(int scale) { return Node::finestSeconds * (1 << scale); }

// One octave's times, and what has been kept of it.
struct OctavePlan {
  double endSeconds = 0;
  bool isCutOff = false;
  double lateShare = 1;
  std::array<double, kPromptShares.size()> promptSeconds{};
  int nodeCount = 0;
  double keptShare = 0;
};

struct Candidate {
  int step;
  // How much of it no wider triangle covers.
  Octaves weights;
};

// A node, with the nodes before and after it at its scale.
struct Neighbourhood {
  Projection before, own, after;
  // Above zero in the octaves in which the node before has been refined.
  Octaves refinedBefore{};
};

class Refiner {
 public:
  Refiner(const Projector& projector, std::array<OctavePlan, kOctaveCount>& plans, std::span<double> nodes)
      : projector_(projector), plans_(plans), nodes_(nodes) {
    lastKept_.fill(-1);
    keptBefore_.reserve(nodes.size() / Node::stride);
  }

  // Returns the number of nodes. Their energies are shares of their octaves' totals.
  int run() {
    const double spacing = spacingOf(Node::scaleCount - 1);
    const double endSeconds = std::ranges::max(plans_, {}, &OctavePlan::endSeconds).endSeconds;
    for (int step = 0; (step - 1) * spacing < endSeconds; ++step) {
      finer_.push_back({step, Octaves::all(1)});
      for (OctavePlan& plan : plans_) plan.nodeCount += (step - 1) * spacing < plan.endSeconds;
    }
    for (int scale = Node::scaleCount - 1; scale >= 0; --scale) {
      const std::vector<Candidate> candidates = std::exchange(finer_, {});
      Neighbourhood around;
      Octaves refined;
      int lastStep = -2;
      for (const Candidate& candidate : candidates) {
        const auto project = [&](int step) { return projector_.at(step * spacingOf(scale), spacingOf(scale)); };
        const int step = candidate.step;
        if (step == lastStep + 1)
          around = {around.own, around.after, project(step + 1), refined};
        else
          around = {project(step - 1), project(step), project(step + 1)};
        lastStep = step;
        refined = decide(scale, candidate, around);
      }
    }
    return count_;
  }

 private:
  // Returns the weights that it hands on to finer nodes.
  Octaves decide(int scale, const Candidate& candidate, const Neighbourhood& around) {
    Octaves refined;
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      OctavePlan& plan = plans_[octave];
      const float weight = candidate.weights[octave];
      if (weight == 0 || (candidate.step - 1) * spacingOf(scale) >= plan.endSeconds) continue;
      if (!(weight * around.own.energy[octave] > kLastShare * plan.lateShare / 100)) {
        --plan.nodeCount;
      } else if (scale > 0 && needsRefining(scale, candidate.step, octave, around)) {
        refined.values[octave] = weight;
        --plan.nodeCount;
      } else {
        keep(scale, candidate, octave, around);
      }
    }
    if (refined.largest() == 0) return refined;
    for (int offset = candidate.step == 0 ? 0 : -1; offset <= 1; ++offset)
      addFiner(2 * candidate.step + offset, refined * (offset == 0 ? 1 : 0.5));
    return refined;
  }

  void addFiner(int step, const Octaves& weights) {
    if (finer_.empty() || finer_.back().step != step) finer_.push_back({step, {}});
    Octaves& sum = finer_.back().weights;
    for (int octave = 0; octave < kOctaveCount; ++octave)
      plans_[octave].nodeCount += sum[octave] == 0 && weights[octave] > 0;
    sum = sum + weights;
  }

  bool needsRefining(int scale, int step, int octave, const Neighbourhood& around) const {
    // Its first half would lie before the renderer's filters can sound.
    if (step < 2) return true;
    const OctavePlan& plan = plans_[octave];
    const double spacing = spacingOf(scale), energy = around.own.energy[octave];
    // Most of it would lie after the end, and the widest diffusers cost most.
    if (step * spacing > plan.endSeconds && 4 * spacing > plan.endSeconds) return true;
    if (scale > kPromptScale && (step - 1) * spacing < plan.promptSeconds[scale - kPromptScale - 1]) return true;
    if (plan.nodeCount >= kMaxForShape || energy < kFaintestRefined * plan.lateShare || spacing < around.own.binSeconds)
      return false;

    const double unevenness = spacing * around.own.squared[octave] / (energy * energy);
    const auto stepOf = [&](const Projection& louder, const Projection& fainter) {
      // Where few rays come, two more would have changed the fainter side.
      const double chance = 2 * louder.energy[octave] / std::max(louder.rays, 1.0);
      return chance > 0 ? louder.energy[octave] / (fainter.energy[octave] + chance) : 0;
    };
    const double largestStep = std::max({stepOf(around.before, around.own), stepOf(around.own, around.after),
                                         stepOf(around.own, around.before), stepOf(around.after, around.own)});
    // Most nodes are within the limits before those are eased, and need no logarithm.
    static const double kMaxStep = std::pow(10, kMaxStepDb / 10);
    if (unevenness <= kMaxUnevenness && largestStep <= kMaxStep) return false;
    const double fallenDb = std::max(-10 * std::log10(energy / plan.lateShare), 0.0);
    return unevenness > kMaxUnevenness + kUnevennessEasing * fallenDb ||
           10 * std::log10(largestStep) > kMaxStepDb + kStepEasing * fallenDb;
  }

  // Wider triangles reach under the first and last narrow ones, which then only add what is missing.
  double keptPowerAt(double seconds, int octave) const {
    double power = 0;
    for (int index = lastKept_[octave]; index >= 0; index = keptBefore_[index]) {
      const double* node = &nodes_[index * Node::stride];
      const double spacing = spacingOf(static_cast<int>(node[Node::scale]));
      power += node[Node::energy] / spacing * std::max(1 - std::abs(seconds / spacing - node[Node::step]), 0.0);
    }
    return power;
  }

  void keep(int scale, const Candidate& candidate, int octave, const Neighbourhood& around) {
    OctavePlan& plan = plans_[octave];
    const double seconds = candidate.step * spacingOf(scale);
    if ((count_ + 1u) * Node::stride > nodes_.size() || seconds >= Node::longestSeconds) return;
    // Weighing with a triangle and playing one both blur, which would raise a steep decay. One step of Gold's
    // deconvolution undoes that.
    const double own = around.own.energy[octave], after = around.after.energy[octave];
    double before = around.before.energy[octave];
    // A steeper decay before it is played by finer nodes, and does not spread into this one.
    if (around.refinedBefore[octave] > 0 && before * after > own * own) before = own * own / after;
    double share = 6 * own * own / (before + 4 * own + after);
    if (plan.isCutOff) share *= std::pow(std::clamp((1 - seconds / plan.endSeconds) / kFadeShare, 0.0, 1.0), 2);
    if (candidate.weights[octave] < 1) share -= spacingOf(scale) * keptPowerAt(seconds, octave);
    if (share <= 0) return;
    plan.keptShare += share;
    keptBefore_.push_back(std::exchange(lastKept_[octave], count_));
    double* node = &nodes_[count_++ * Node::stride];
    node[Node::octave] = octave;
    node[Node::scale] = scale;
    node[Node::step] = candidate.step;
    node[Node::energy] = share;
    around.own.directions[octave >= At::bassOctaves].write(node + Node::direction);
  }

  const Projector& projector_;
  std::array<OctavePlan, kOctaveCount>& plans_;
  std::span<double> nodes_;
  std::vector<Candidate> finer_;
  // The indices of each octave's nodes, as a list from the last to the first.
  std::array<int, kOctaveCount> lastKept_;
  std::vector<int> keptBefore_;
  int count_ = 0;
};

// A band's decay is the mean of its octaves', as the acoustics of halls reports it.
void summarise(std::span<const DecayCurve> curves, const Octaves& totals, std::span<double> summary) {
  const Octaves heard = totals.map([](float total) { return total > 0; });
  const Octaves decays =
      Octaves::of([&](int octave) { return totals[octave] > 0 ? curves[octave].decaySeconds() : 0; });
  for (int band = 0; band < 3; ++band) {
    summary[Summary::energy + band] = totals.inBand(band);
    summary[Summary::decaySeconds + band] = heard.inBand(band) > 0 ? decays.inBand(band) / heard.inBand(band) : 0;
  }
}

OctavePlan planOf(const DecayCurve& curve, double strongest, const TimeStretch& stretch, double lastSeconds) {
  OctavePlan plan;
  plan.lateShare = std::max(curve.shareAfter(stretch.onsetSeconds + kLateSeconds), kMinLateShare);
  const double lastShare = std::max(kLastShare * plan.lateShare, kLastShareOfStrongest * strongest / curve.total());
  if (lastShare >= 1) return plan;
  const double endSeconds = stretch.of(curve.secondsUntil(lastShare));
  plan.isCutOff = endSeconds > lastSeconds;
  plan.endSeconds = std::min(endSeconds, lastSeconds);
  for (size_t i = 0; i < kPromptShares.size(); ++i)
    plan.promptSeconds[i] = std::min(stretch.of(curve.secondsUntil(kPromptShares[i])), kPromptSeconds[i]);
  return plan;
}

}  // namespace

int shapeEnvelope(std::span<const double> first, std::span<const double> second, const EnvelopeOptions& options,
                  std::span<double> nodes, std::span<double> summary) {
  if (!(options.decayScale > 0 && std::isfinite(options.decayScale)))
    throw std::invalid_argument("a decay's scale must be a number above 0");
  std::array<double, kEchogramSize> echogram;
  for (size_t at = 0; at < kEchogramSize; ++at) echogram[at] = first[at] + second[at];
  const BinEdges& edges = binEdges();
  const int endBin = std::max<int>(2 * At::binsPerDoubling,
                                   std::ranges::upper_bound(edges, options.tracedSeconds) - edges.begin() - 1);
  std::vector<DecayCurve> curves;
  curves.reserve(kOctaveCount);
  for (int octave = 0; octave < kOctaveCount; ++octave) curves.emplace_back(echogram, octave, endBin);
  const Octaves totals = Octaves::of([&](int octave) {
    const double total = curves[octave].total();
    return total > 1e-30 && total < 1e30 ? total : 0;
  });
  summarise(curves, totals, summary);
  if (totals.largest() == 0) return 0;

  const auto strongest = std::ranges::max_element(totals.values) - totals.values.begin();
  const TimeStretch stretch{curves[strongest].secondsUntil(1 - Node::onsetShare), options.decayScale};
  const double lastSeconds = std::min<double>(stretch.of(edges[endBin]), Node::longestSeconds);
  std::array<OctavePlan, kOctaveCount> plans;
  for (int octave = 0; octave < kOctaveCount; ++octave) {
    if (totals[octave] > 0) plans[octave] = planOf(curves[octave], totals.largest(), stretch, lastSeconds);
  }
  const int count = Refiner(Projector(echogram, endBin, totals, stretch), plans, nodes).run();
  for (int index = 0; index < count; ++index) {
    double* node = &nodes[index * Node::stride];
    const auto octave = static_cast<int>(node[Node::octave]);
    node[Node::energy] *= options.decayScale * totals[octave] / plans[octave].keptShare;
  }
  return count;
}

}  // namespace earshot::rays
