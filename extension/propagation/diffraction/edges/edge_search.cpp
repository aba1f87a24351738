// A best-first search over the edges near the line for the strongest diffraction paths.
#include "propagation/diffraction/edges/edge_search.h"

#include <queue>

#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// Longer ways are left to the graph of edges. Chosen by hand. More spend the rays on paths that lead nowhere.
constexpr int kMaxDiffractions = 3, kMaxEdges = 8;
// Whole paths that are tightened and compared. Chosen by hand. Each costs several casts; fewer may miss the best.
constexpr int kMaxCompletePaths = 6;
// An edge is left from this many points, since the first way to it may not lead on. Chosen by hand. More use up the ray
// budget on the same edges.
constexpr int kVisitsPerSpan = 2;

// Best first (A*) from the listener. A step is ranked as if the source were in plain view from it, and its segment is
// only cast when it comes up.
class DiffractionSearch {
 public:
  DiffractionSearch(const PathContext& context, const EdgeSearchLimits& limits)
      : context_(context),
        view_(context.view),
        line_(context.line),
        edgeSpans_(edgeSpansBetween(view_, line_.listener, line_.source, limits.edges)),
        visits_(edgeSpans_.size()),
        successors_(edgeSpans_.size()),
        raysLeft_(limits.rays),
        minEnergy_(limits.weakestEnergy / kTighteningGain) {
    for (const EdgeSpan& edgeSpan : edgeSpans_) sourceCoordinates_.push_back(edgeSpan.coordinatesOf(line_.source));
  }

  std::vector<TautPath> run() {
    std::vector<TautPath> found;
    steps_.push_back({.point = line_.listener, .beforeDiffraction = line_.listener});
    expand(0);
    for (int completePaths = 0;
         !queue_.empty() && queue_.top().first > minEnergy_ && raysLeft_ > 0 && completePaths < kMaxCompletePaths;) {
      const int32_t index = queue_.top().second;
      queue_.pop();
      Step& step = steps_[index];
      if (step.edgeSpan >= 0 && visits_[step.edgeSpan] >= kVisitsPerSpan) continue;
      if (!step.isCast && !castSegment(index)) continue;
      if (step.edgeSpan >= 0) {
        ++visits_[step.edgeSpan];
        expand(index);
        continue;
      }
      ++completePaths;
      found.push_back(finish(index));
      minEnergy_ = std::max(minEnergy_, found.back().energy * kSecondPathShare / kTighteningGain);
    }
    return found;
  }

 private:
  struct Step {
    int32_t parent = -1;
    // Negative at the listener and at the source.
    int32_t edgeSpan = -1;
    double along = 0;
    Vec3 point;
    double metres = 0;
    // The point before the diffraction that this step is part of. Its loss is not known until the path leaves it.
    Vec3 beforeDiffraction;
    double metresBeforeDiffraction = 0;
    // What the earlier diffractions and walls leave.
    double settledEnergy = 1;
    // The rank: the energy that would arrive if the source were in plain view from here.
    double estimatedEnergy = 0;
    int diffractions = 0, edges = 0;
    bool isCast = false;
  };

  struct Successor {
    int32_t edgeSpan = 0;
    double along = 0;
    Vec3 point;
  };

  Vec3 lifted(const Step& step) const {
    return step.edgeSpan < 0 ? step.point : step.point + edgeSpans_[step.edgeSpan].outwards * kEdgeLiftMetres;
  }

  // Maekawa's approximation, which is near enough to rank paths, and needs no root.
  double diffractionEnergy(const Step& step, const Vec3& next) const {
    const double pathDifference = step.metres - step.metresBeforeDiffraction + distance(step.point, next) -
                                  distance(step.beforeDiffraction, next);
    return 1 / (3 + 20 / kPi * line_.wavenumbers.mid * std::max(pathDifference, 0.0));
  }

  void enqueue(const Step& step) {
    if (step.estimatedEnergy <= minEnergy_) return;
    queue_.emplace(step.estimatedEnergy, static_cast<int32_t>(steps_.size()));
    steps_.push_back(step);
  }

  // True where the segment is clear. One that crosses a wall is queued again, with the wall's loss.
  bool castSegment(int32_t index) {
    Step& step = steps_[index];
    --raysLeft_;
    const Transmission segment =
        transmissionBetween(view_, lifted(steps_[step.parent]), lifted(step), SegmentKind::diffracted);
    step.isCast = true;
    if (segment.isClear) return true;
    step.settledEnergy *= segment.energy.mid;
    step.estimatedEnergy *= segment.energy.mid;
    if (!segment.endsBuried() || step.edgeSpan < 0) queue_.emplace(step.estimatedEnergy, index);
    return false;
  }

  // The points on other edge spans that a path may go on to. Each test fails about as often as not, so each has a pass
  // of its own that takes no branch.
  std::span<const Successor> successorsOf(const Step& from) {
    size_t count = 0;
    for (int32_t next = 0; next < std::ssize(edgeSpans_); ++next) {
      successors_[count].edgeSpan = next;
      count +=
          (next != from.edgeSpan) & (visits_[next] < kVisitsPerSpan) & edgeSpans_[next].isSilhouetteFrom(from.point);
    }
    const std::span<Successor> silhouettes(successors_.data(), count);
    for (Successor& successor : silhouettes) {
      const EdgeSpan& edgeSpan = edgeSpans_[successor.edgeSpan];
      successor.along =
          edgeSpan.diffractionPointBetween(edgeSpan.coordinatesOf(from.point), sourceCoordinates_[successor.edgeSpan]);
      successor.point = edgeSpan.at(successor.along);
    }
    if (from.edgeSpan < 0) return silhouettes;
    count = 0;
    for (const Successor successor : silhouettes) {
      silhouettes[count] = successor;
      count += leadsTo(from, successor.point);
    }
    return silhouettes.first(count);
  }

  [[gnu::always_inline]] bool leadsTo(const Step& from, const Vec3& point) const {
    const EdgeSpan& current = edgeSpans_[from.edgeSpan];
    const bool isSilhouette = current.isSilhouetteFrom(point),
               diffracts = current.diffracts(steps_[from.parent].point, point);
    return isSilhouette & diffracts;
  }

  void expand(int32_t index) {
    const Step from = steps_[index];
    const EdgeSpan* current = from.edgeSpan >= 0 ? &edgeSpans_[from.edgeSpan] : nullptr;
    if (current && leadsTo(from, line_.source))
      enqueue(
          {.parent = index, .point = line_.source, .beforeDiffraction = {}, .estimatedEnergy = from.estimatedEnergy});
    if (from.edges == kMaxEdges) return;

    for (const auto& [next, along, point] : successorsOf(from)) {
      const EdgeSpan& edgeSpan = edgeSpans_[next];
      Step step = from;
      step.along = along;
      step.point = point;
      if (!current || !areClose({*current, from.along}, {edgeSpan, step.along})) {
        if (++step.diffractions > kMaxDiffractions) continue;
        if (current) step.settledEnergy *= diffractionEnergy(from, step.point);
        step.beforeDiffraction = from.point;
        step.metresBeforeDiffraction = from.metres;
      }
      step.parent = index;
      step.edgeSpan = next;
      step.metres += distance(from.point, step.point);
      step.isCast = false;
      ++step.edges;
      const double spreading =
          distance(line_.listener, line_.source) / (step.metres + distance(step.point, line_.source));
      step.estimatedEnergy = step.settledEnergy * diffractionEnergy(step, line_.source) * spreading * spreading;
      enqueue(step);
    }
  }

  TautPath finish(int32_t index) const {
    TautPath slack;
    for (index = steps_[index].parent; index > 0; index = steps_[index].parent) {
      slack.contacts.insert(slack.contacts.begin(), {edgeSpans_[steps_[index].edgeSpan], steps_[index].along});
    }
    return tightened(context_, std::move(slack));
  }

  const PathContext& context_;
  const WorldView& view_;
  const LineOfSight& line_;
  std::vector<EdgeSpan> edgeSpans_;
  std::vector<int> visits_;
  std::vector<EdgeSpan::Coordinates> sourceCoordinates_;
  std::vector<Successor> successors_;
  int raysLeft_;
  double minEnergy_;
  std::vector<Step> steps_;
  std::priority_queue<std::pair<double, int32_t>> queue_;
};

}  // namespace

std::vector<TautPath> searchNearEdges(const PathContext& context, const EdgeSearchLimits& limits) {
  return DiffractionSearch(context, limits).run();
}

}  // namespace earshot::rays
