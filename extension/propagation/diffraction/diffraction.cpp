// A best-first search over edges for the strongest diffraction path.
#include "propagation/diffraction/diffraction.h"

#include <queue>

#include "propagation/diffraction/taut_path.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

namespace Query = layout::DiffractionQuery;
namespace Path = layout::PackedDiffractionPath;
namespace Row = layout::DiffractionEdge;

// A path may gain this factor of energy, 6 dB, from being tightened, so the search goes on that far below the best so
// far. Chosen by hand. More finds better paths, and casts more rays.
constexpr double kTighteningGain = 4;
// Whole paths that are tightened and compared. Chosen by hand. Each costs several casts; fewer may miss the best.
constexpr int kMaxCompletePaths = 8;
// An edge is left from this many points, since the first way to it may not lead on. Chosen by hand. More use up the ray
// budget on the same edges.
constexpr int kVisitsPerSpan = 2;
// A tightened path that transmits more than this share of energy has run into nothing.
constexpr float kUnobstructedEnergy = 0.99f;

// Best first (A*) from the listener. A step is ranked as if the source were in plain view from it, and its segment is
// only cast when it comes up.
class DiffractionSearch {
 public:
  DiffractionSearch(const WorldView& view, const SourceListenerPair& pair, const DiffractionRules& rules,
                    std::span<const double> query)
      : view_(view),
        pair_(pair),
        rules_(rules),
        edgeSpans_(
            edgeSpansBetween(view, pair.listener, pair.source, static_cast<size_t>(query[Query::candidateEdges]))),
        visits_(edgeSpans_.size()),
        successors_(edgeSpans_.size()),
        raysLeft_(static_cast<int>(query[Query::rayBudget])) {
    for (const EdgeSpan& edgeSpan : edgeSpans_) sourceCoordinates_.push_back(edgeSpan.coordinatesOf(pair.source));
  }

  void improve(TautPath& best, double toBeat) {
    minEnergy_ = toBeat / kTighteningGain;
    steps_.push_back({.point = pair_.listener, .beforeDiffraction = pair_.listener});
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
      if (TautPath path = finish(index); path.energy > toBeat) {
        toBeat = path.energy;
        minEnergy_ = toBeat / kTighteningGain;
        best = std::move(path);
      }
    }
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

  double diffractionEnergy(const Step& step, const Vec3& next) const {
    return rules_.energyAfter(step.metres - step.metresBeforeDiffraction + distance(step.point, next) -
                              distance(step.beforeDiffraction, next));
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
    if (current && leadsTo(from, pair_.source))
      enqueue(
          {.parent = index, .point = pair_.source, .beforeDiffraction = {}, .estimatedEnergy = from.estimatedEnergy});
    if (from.edges == Path::maxEdges) return;

    for (const auto& [next, along, point] : successorsOf(from)) {
      const EdgeSpan& edgeSpan = edgeSpans_[next];
      Step step = from;
      step.along = along;
      step.point = point;
      if (!current || !rules_.isOneDiffraction({*current, from.along}, {edgeSpan, step.along})) {
        if (++step.diffractions > rules_.maxDiffractions) continue;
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
          distance(pair_.listener, pair_.source) / (step.metres + distance(step.point, pair_.source));
      step.estimatedEnergy = step.settledEnergy * diffractionEnergy(step, pair_.source) * spreading * spreading;
      enqueue(step);
    }
  }

  // Tightening may pull the path into an obstacle, and the slack path is then the better.
  TautPath finish(int32_t index) const {
    TautPath slack;
    for (index = steps_[index].parent; index > 0; index = steps_[index].parent) {
      slack.contacts.insert(slack.contacts.begin(), {edgeSpans_[steps_[index].edgeSpan], steps_[index].along});
    }
    TautPath taut = slack;
    taut.tighten(pair_);
    taut.evaluate(view_, pair_, rules_);
    if (taut.transmittedEnergy.mid > kUnobstructedEnergy) return taut;
    slack.evaluate(view_, pair_, rules_);
    return slack.energy > taut.energy * kTighteningGain ? slack : taut;
  }

  const WorldView& view_;
  const SourceListenerPair& pair_;
  const DiffractionRules& rules_;
  std::vector<EdgeSpan> edgeSpans_;
  std::vector<int> visits_;
  std::vector<EdgeSpan::Coordinates> sourceCoordinates_;
  std::vector<Successor> successors_;
  int raysLeft_;
  double minEnergy_ = 0;
  std::vector<Step> steps_;
  std::priority_queue<std::pair<double, int32_t>> queue_;
};

TautPath readPath(const WorldView& view, std::span<const double> values) {
  TautPath path;
  for (int index = 0; index < std::min<double>(values[Path::edgeCount], Path::maxEdges); ++index) {
    const double* row = &values[Path::edges + index * Row::stride];
    const auto edgeSpan = EdgeSpan::find(view, static_cast<int32_t>(row[Row::piece]),
                                         static_cast<int32_t>(row[Row::edge]), row[Row::from], row[Row::to]);
    if (!edgeSpan) return {};
    const Vec3 point = Vec3::read(row + Row::point);
    path.contacts.push_back({*edgeSpan, edgeSpan->diffractionPointBetween(point, point)});
  }
  return path;
}

void writePath(const TautPath& path, const DiffractionRules& rules, std::span<double> values) {
  values[Path::edgeCount] = static_cast<double>(path.contacts.size());
  amplitudeOf(path.transmittedEnergy).write(&values[Path::transmittedGain]);
  int diffraction = 0;
  for (size_t index = 0; index < path.contacts.size(); ++index) {
    const EdgeContact& contact = path.contacts[index];
    if (index > 0 && !rules.isOneDiffraction(path.contacts[index - 1], contact)) ++diffraction;
    double* row = &values[Path::edges + index * Row::stride];
    row[Row::piece] = contact.edgeSpan.piece;
    row[Row::edge] = contact.edgeSpan.edge;
    row[Row::from] = contact.edgeSpan.from;
    row[Row::to] = contact.edgeSpan.to;
    row[Row::diffraction] = diffraction;
    contact.point().write(row + Row::point);
  }
}

}  // namespace

double findDiffractionPath(const World& world, const SourceListenerPair& pair, std::span<const double> query,
                           std::span<double> path) {
  const WorldView view = pair.viewOf(world);
  const DiffractionRules rules{static_cast<int>(query[Query::maxDiffractions]), query[Query::oneDiffractionMetres],
                               query[Query::midWavelengthMetres], query[Query::penumbraMetres]};
  TautPath best = readPath(view, path);
  best.tighten(pair);
  best.evaluate(view, pair, rules);
  const double weakest = query[Query::weakestEnergy];
  if (query[Query::search] != 0)
    DiffractionSearch(view, pair, rules, query)
        .improve(best, std::max(best.energy * query[Query::hysteresis], weakest));
  if (!(best.energy >= weakest)) best = {};
  writePath(best, rules, path);
  return best.energy;
}

}  // namespace earshot::rays
