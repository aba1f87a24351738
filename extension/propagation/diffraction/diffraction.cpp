#include "propagation/diffraction/diffraction.h"

#include <queue>

#include "propagation/diffraction/taut_path.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

namespace Query = layout::BendQuery;
namespace Path = layout::BentPath;
namespace Row = layout::BentEdge;

// A path can gain this much from being tightened, so the search goes on that far below the best so far.
constexpr double kHope = 4;
constexpr int kMaxFinalists = 8;
// An edge is left from this many points, since the first way to it may not lead on.
constexpr int kVisitsPerStretch = 2;

// Best first (A*) from the listener. A step is ranked as if the source were in plain view from it, and its leg is
// only cast when it comes up.
class Search {
 public:
  Search(const View& view, const Pair& pair, const BendRules& rules, std::span<const double> query)
      : view_(view),
        pair_(pair),
        rules_(rules),
        stretches_(
            stretchesBetween(view, pair.listener, pair.source, static_cast<size_t>(query[Query::candidateEdges]))),
        visits_(stretches_.size()),
        onward_(stretches_.size()),
        rays_(static_cast<int>(query[Query::rayBudget])) {
    for (const Stretch& stretch : stretches_) bearingsOfSource_.push_back(stretch.bearingOf(pair.source));
  }

  void improve(TautPath& best, double toBeat) {
    floor_ = toBeat / kHope;
    steps_.push_back({.point = pair_.listener, .bendFrom = pair_.listener});
    branch(0);
    for (int finalists = 0; !queue_.empty() && queue_.top().first > floor_ && rays_ > 0 && finalists < kMaxFinalists;) {
      const int32_t index = queue_.top().second;
      queue_.pop();
      Step& step = steps_[index];
      if (step.stretch >= 0 && visits_[step.stretch] >= kVisitsPerStretch) continue;
      if (!step.isCast && !castLeg(index)) continue;
      if (step.stretch >= 0) {
        ++visits_[step.stretch];
        branch(index);
        continue;
      }
      ++finalists;
      if (TautPath path = finish(index); path.energy > toBeat) {
        toBeat = path.energy;
        floor_ = toBeat / kHope;
        best = std::move(path);
      }
    }
  }

 private:
  struct Step {
    int32_t parent = -1;
    // Negative at the listener and at the source.
    int32_t stretch = -1;
    double along = 0;
    Vec3 point;
    double metres = 0;
    // The bend that this step is part of is not priced until the path leaves it.
    Vec3 bendFrom;
    double metresAtBendFrom = 0;
    double pricedEnergy = 1;
    double promise = 0;
    int bends = 0, edges = 0;
    bool isCast = false;
  };

  struct Onward {
    int32_t stretch = 0;
    double along = 0;
    Vec3 point;
  };

  Vec3 lifted(const Step& step) const {
    return step.stretch < 0 ? step.point : step.point + stretches_[step.stretch].outwards * kEdgeLiftMetres;
  }

  double bendEnergy(const Step& step, const Vec3& next) const {
    return rules_.energyAfter(step.metres - step.metresAtBendFrom + distance(step.point, next) -
                              distance(step.bendFrom, next));
  }

  void offer(const Step& step) {
    if (step.promise <= floor_) return;
    queue_.emplace(step.promise, static_cast<int32_t>(steps_.size()));
    steps_.push_back(step);
  }

  // True where the leg is clear. One that crosses something waits its turn again.
  bool castLeg(int32_t index) {
    Step& step = steps_[index];
    --rays_;
    const Crossing leg = crossLeg(view_, lifted(steps_[step.parent]), lifted(step), Leg::bent);
    step.isCast = true;
    if (leg.isClear) return true;
    step.pricedEnergy *= leg.energy.mid;
    step.promise *= leg.energy.mid;
    if (!leg.endsBuried() || step.stretch < 0) queue_.emplace(step.promise, index);
    return false;
  }

  // The points on other stretches that a path may go on to. Each test fails about as often as not, so each has a pass
  // of its own that takes no branch.
  std::span<const Onward> onwardFrom(const Step& from) {
    size_t count = 0;
    for (int32_t next = 0; next < std::ssize(stretches_); ++next) {
      onward_[count].stretch = next;
      count +=
          (next != from.stretch) & (visits_[next] < kVisitsPerStretch) & stretches_[next].isOutlineFrom(from.point);
    }
    const std::span<Onward> outlines(onward_.data(), count);
    for (Onward& onward : outlines) {
      const Stretch& stretch = stretches_[onward.stretch];
      onward.along = stretch.crossingBetween(stretch.bearingOf(from.point), bearingsOfSource_[onward.stretch]);
      onward.point = stretch.at(onward.along);
    }
    if (from.stretch < 0) return outlines;
    count = 0;
    for (const Onward onward : outlines) {
      outlines[count] = onward;
      count += leadsTo(from, onward.point);
    }
    return outlines.first(count);
  }

  [[gnu::always_inline]] bool leadsTo(const Step& from, const Vec3& point) const {
    const Stretch& current = stretches_[from.stretch];
    const bool isOutline = current.isOutlineFrom(point), holds = current.holds(steps_[from.parent].point, point);
    return isOutline & holds;
  }

  void branch(int32_t index) {
    const Step from = steps_[index];
    const Stretch* current = from.stretch >= 0 ? &stretches_[from.stretch] : nullptr;
    if (current && leadsTo(from, pair_.source))
      offer({.parent = index, .point = pair_.source, .bendFrom = {}, .promise = from.promise});
    if (from.edges == Path::maxEdges) return;

    for (const auto& [next, along, point] : onwardFrom(from)) {
      const Stretch& stretch = stretches_[next];
      Step step = from;
      step.along = along;
      step.point = point;
      if (!current || !rules_.isOneBend({*current, from.along}, {stretch, step.along})) {
        if (++step.bends > rules_.maxBends) continue;
        if (current) step.pricedEnergy *= bendEnergy(from, step.point);
        step.bendFrom = from.point;
        step.metresAtBendFrom = from.metres;
      }
      step.parent = index;
      step.stretch = next;
      step.metres += distance(from.point, step.point);
      step.isCast = false;
      ++step.edges;
      const double spreading =
          distance(pair_.listener, pair_.source) / (step.metres + distance(step.point, pair_.source));
      step.promise = step.pricedEnergy * bendEnergy(step, pair_.source) * spreading * spreading;
      offer(step);
    }
  }

  // Tightening may pull the string into something, and the slack one is then the better.
  TautPath finish(int32_t index) const {
    TautPath slack;
    for (index = steps_[index].parent; index > 0; index = steps_[index].parent) {
      slack.contacts.insert(slack.contacts.begin(), {stretches_[steps_[index].stretch], steps_[index].along});
    }
    TautPath taut = slack;
    taut.tighten(pair_);
    taut.appraise(view_, pair_, rules_);
    if (taut.legEnergy.mid > 0.99f) return taut;
    slack.appraise(view_, pair_, rules_);
    return slack.energy > taut.energy * kHope ? slack : taut;
  }

  const View& view_;
  const Pair& pair_;
  const BendRules& rules_;
  std::vector<Stretch> stretches_;
  std::vector<int> visits_;
  std::vector<Stretch::Bearing> bearingsOfSource_;
  std::vector<Onward> onward_;
  int rays_;
  double floor_ = 0;
  std::vector<Step> steps_;
  std::priority_queue<std::pair<double, int32_t>> queue_;
};

TautPath readPath(const View& view, std::span<const double> values) {
  TautPath path;
  for (int index = 0; index < std::min<double>(values[Path::edgeCount], Path::maxEdges); ++index) {
    const double* row = &values[Path::edges + index * Row::stride];
    const auto stretch = Stretch::find(view, static_cast<int32_t>(row[Row::piece]),
                                       static_cast<int32_t>(row[Row::edge]), row[Row::from], row[Row::to]);
    if (!stretch) return {};
    const Vec3 point = Vec3::read(row + Row::point);
    path.contacts.push_back({*stretch, stretch->crossingBetween(point, point)});
  }
  return path;
}

void writePath(const TautPath& path, const BendRules& rules, std::span<double> values) {
  values[Path::edgeCount] = static_cast<double>(path.contacts.size());
  amplitudeOf(path.legEnergy).write(&values[Path::legGain]);
  int bend = 0;
  for (size_t index = 0; index < path.contacts.size(); ++index) {
    const Contact& contact = path.contacts[index];
    if (index > 0 && !rules.isOneBend(path.contacts[index - 1], contact)) ++bend;
    double* row = &values[Path::edges + index * Row::stride];
    row[Row::piece] = contact.stretch.piece;
    row[Row::edge] = contact.stretch.edge;
    row[Row::from] = contact.stretch.from;
    row[Row::to] = contact.stretch.to;
    row[Row::bend] = bend;
    contact.point().write(row + Row::point);
  }
}

}  // namespace

double findBentPath(const World& world, const Pair& pair, std::span<const double> query, std::span<double> path) {
  const View view = pair.viewOf(world);
  const BendRules rules{static_cast<int>(query[Query::maxBends]), query[Query::oneBendMetres],
                        query[Query::midWavelengthMetres], query[Query::penumbraMetres]};
  TautPath best = readPath(view, path);
  best.tighten(pair);
  best.appraise(view, pair, rules);
  const double weakest = query[Query::weakestEnergy];
  if (query[Query::search] != 0)
    Search(view, pair, rules, query).improve(best, std::max(best.energy * query[Query::loyalty], weakest));
  if (!(best.energy >= weakest)) best = {};
  writePath(best, rules, path);
  return best.energy;
}

}  // namespace earshot::rays
