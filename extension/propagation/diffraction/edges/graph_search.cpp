// A* over the graph of edges, by length with a penalty for each turn and each shut door.
#include "propagation/diffraction/edges/graph_search.h"

#include <queue>

#include "propagation/diffraction/edges/edge_graph.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// A bend's loss in the mid band nears this many decibels, and has half of them at this turn. Both are read from the
// loss of a corner with a few metres on either side.
constexpr double kBendDb = 20, kHalfLossRadians = 0.5;
// A decibel counts as this many metres. Chosen by hand. More finds the quietest bends rather than the shortest way, and
// visits more of the level.
constexpr double kMetresPerDb = 0.6;
// The distance that is left counts this many times. Chosen by hand. More visits fewer nodes, and finds longer ways.
constexpr double kHeuristicWeight = 1.5;
// A way through the middles of edges turns more than the taut path does, so only this share of its loss is sure.
constexpr double kSureLossShare = 0.5;
// Chosen by hand. More find a way through a larger level, and take longer to find that there is none.
constexpr int kMaxVisits = 2000;
// A taut path turns only towards the solid. A turn the other way costs this much more, and is not forbidden, since the
// middles of edges only roughly mark a path. Chosen by hand: less takes the far jamb of a doorway.
constexpr double kSlackDb = 25;
// Chosen by hand. Each try tightens the whole path again.
constexpr int kMaxSlips = 4;
// Turns this close together are one bend, as at the two corners of a jamb. Chosen by hand: with less, the way by the
// far jamb of a thick wall seems the better.
constexpr double kSameBendMetres = 1.2;

double lossDbOf(double turnRadians) { return kBendDb * turnRadians / (turnRadians + kHalfLossRadians); }

class GraphSearch {
 public:
  GraphSearch(const PathContext& context, EdgeGraph& graph, int rays, double weakestEnergy)
      : context_(context),
        world_(context.view.world),
        graph_(graph),
        frame_(EdgeGraph::frameOf(world_)),
        source_(frame_.applyInverse(context.line.source)),
        hasMovingPieces_(!context.view.staticOnly && std::ranges::any_of(world_.instances, &Instance::moving)),
        mostLossDb_(-10 * std::log10(weakestEnergy)),
        raysLeft_(rays) {}

  GraphSearchResult run() {
    const int32_t last = search();
    return {last > 0 ? finish(last) : TautPath{}, last != kOutOfRays};
  }

  SlackWay runSlack() {
    const int32_t last = search();
    SlackWay way{{}, last != kOutOfRays};
    for (int32_t index = last > 0 ? steps_[last].parent : 0; index > 0; index = steps_[index].parent)
      way.points.insert(way.points.begin(), frame_.apply(steps_[index].point));
    return way;
  }

 private:
  struct Step {
    // Null at the listener and at the source.
    EdgeGraph::Node* node = nullptr;
    int32_t parent = -1;
    Vec3 point;
    double metres = 0, bendsDb = 0, doorsDb = 0;
    bool isCast = false;
    // So far, of the bend at its parent.
    double bendTurn = 0;

    double cost() const { return metres + kMetresPerDb * (bendsDb + doorsDb); }
  };

  static constexpr int32_t kNoWay = 0, kOutOfRays = -1;

  // Returns the step that reaches the source, or one of those two.
  int32_t search() {
    if (!start()) return kOutOfRays;
    for (int visits = 0; !queue_.empty() && visits < kMaxVisits;) {
      const int32_t index = queue_.top().second;
      queue_.pop();
      const EdgeGraph::Node* node = steps_[index].node;
      if (node && costOf(steps_[index]) < 0) continue;
      if (!steps_[index].isCast && !castSegment(index)) continue;
      if (!node) return index;
      costOf(steps_[index]) = -1;
      ++visits;
      if (!expand(index)) return kOutOfRays;
    }
    return kNoWay;
  }

  // The least of the queued steps that reach its node from the same side. Negative once one has been visited.
  double& costOf(const Step& step) {
    const EdgeSpan& span = step.node->span;
    const size_t index =
        2 * step.node->id + (dot(cross(step.point - steps_[step.parent].point, span.outwards), span.axis) > 0);
    if (index >= costs_.size()) costs_.resize(2 * index + 64, kInfinity);
    return costs_[index];
  }

  // The point is in the graph's frame.
  bool sees(const Vec3& point, const EdgeGraph::Node& node) const {
    if (!node.span.isRound && !node.span.isSilhouetteFrom(point)) return false;
    const WorldView& view = context_.view;
    return !WorldView{world_, view.ignoredBody, true, view.ignoredParts}.isBlocked(
        Ray::between(frame_.apply(point), frame_.apply(node.point)));
  }

  bool start() {
    const Vec3 listener = frame_.applyInverse(context_.line.listener);
    steps_.push_back({.point = listener});
    const EdgeGraph::Nodes near = graph_.nodesNear(world_, listener, raysLeft_);
    const EdgeGraph::Nodes ends = graph_.nodesNear(world_, source_, raysLeft_);
    if (!near || !ends) return false;
    // A source that is shut in a bare room or a prop sees no edge, and the whole level need not be tried.
    if (std::ranges::none_of(*ends, [&](const EdgeGraph::Node* node) { return sees(source_, *node); })) return true;
    for (EdgeGraph::Node* node : *near) {
      if (sees(listener, *node)) step(0, node, node->point);
    }
    return true;
  }

  void enqueue(const Step& next, int32_t index) {
    queue_.emplace(-next.cost() - kHeuristicWeight * distance(next.point, source_), index);
  }

  void step(int32_t parent, EdgeGraph::Node* node, const Vec3& point) {
    const Step& from = steps_[parent];
    Step next{node, parent, point, from.metres + distance(from.point, point), from.bendsDb, from.doorsDb, false};
    if (node && next.cost() >= costOf(next)) return;
    if (from.node) {
      const Vec3 arriving = from.point - steps_[from.parent].point;
      const double earlier = length(arriving) < kSameBendMetres ? from.bendTurn : 0;
      next.bendTurn = earlier + distance(normalized(arriving), normalized(point - from.point));
      next.bendsDb += lossDbOf(next.bendTurn) - lossDbOf(earlier);
      const EdgeSpan& span = from.node->span;
      if (!span.isRound && !span.diffracts(steps_[from.parent].point, point)) next.bendsDb += kSlackDb;
    }
    if (kSureLossShare * next.bendsDb + next.doorsDb > mostLossDb_ || (node && next.cost() >= costOf(next))) return;
    if (node) costOf(next) = next.cost();
    enqueue(next, static_cast<int32_t>(steps_.size()));
    steps_.push_back(next);
  }

  // The links know only what is static. A segment that meets a door is queued again, with the door's loss.
  bool castSegment(int32_t index) {
    Step& to = steps_[index];
    to.isCast = true;
    if (!hasMovingPieces_) return true;
    const Transmission segment = transmissionBetween(context_.view, frame_.apply(steps_[to.parent].point),
                                                     frame_.apply(to.point), SegmentKind::diffracted);
    if (segment.isClear) return true;
    to.doorsDb -= 10 * std::log10(std::max(segment.energy.mid, 1e-30f));
    if (to.node) costOf(to) = to.cost();
    if (kSureLossShare * to.bendsDb + to.doorsDb <= mostLossDb_) enqueue(to, index);
    return false;
  }

  bool expand(int32_t index) {
    const EdgeGraph::Nodes links = graph_.linksOf(world_, *steps_[index].node, raysLeft_);
    if (!links) return false;
    if (sees(source_, *steps_[index].node)) step(index, nullptr, source_);
    for (EdgeGraph::Node* link : *links) step(index, link, link->point);
    return true;
  }

  TautPath finish(int32_t index) const {
    TautPath slack;
    for (index = steps_[index].parent; index > 0; index = steps_[index].parent) {
      const EdgeSpan& node = steps_[index].node->span;
      if (const auto span = EdgeSpan::find(context_.view, node.piece, node.edge, node.from, node.to))
        slack.contacts.insert(slack.contacts.begin(), {*span, (node.from + node.to) / 2});
    }
    return slippedOff(tightened(context_, std::move(slack)));
  }

  // A contact at the end of its span may be held by the corner of a prop that the path can pass over.
  TautPath slippedOff(TautPath path) const {
    const auto isAtEnd = [](const EdgeContact& contact) {
      return contact.metres <= contact.edgeSpan.from || contact.metres >= contact.edgeSpan.to;
    };
    for (int tries = 0, first = 0; tries < kMaxSlips && first < std::ssize(path.contacts); ++first) {
      if (!isAtEnd(path.contacts[first]) || path.contacts[first].edgeSpan.isRound) continue;
      ++tries;
      TautPath without = path;
      std::erase_if(without.contacts, [&](const EdgeContact& other) { return areClose(path.contacts[first], other); });
      without = tightened(context_, std::move(without), path.path.metres());
      if (without.energy <= path.energy) continue;
      path = std::move(without);
      --first;
    }
    return path;
  }

  const PathContext& context_;
  const World& world_;
  EdgeGraph& graph_;
  const Transform frame_;
  Vec3 source_;
  bool hasMovingPieces_;
  double mostLossDb_;
  int raysLeft_;
  std::vector<Step> steps_;
  std::vector<double> costs_;
  std::priority_queue<std::pair<double, int32_t>> queue_;
};

}  // namespace

GraphSearchResult searchEdgeGraph(const PathContext& context, int rays, double weakestEnergy) {
  const std::shared_ptr<EdgeGraph> graph = EdgeGraph::of(context.view.world);
  return graph ? GraphSearch(context, *graph, rays, weakestEnergy).run() : GraphSearchResult{};
}

SlackWay searchSlackWay(const PathContext& context, int rays, double weakestEnergy) {
  const std::shared_ptr<EdgeGraph> graph = EdgeGraph::of(context.view.world);
  return graph ? GraphSearch(context, *graph, rays, weakestEnergy).runSlack() : SlackWay{};
}

}  // namespace earshot::rays
