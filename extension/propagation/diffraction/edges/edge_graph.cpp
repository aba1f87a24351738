// Gathers the long edges round each cell of a coarse grid, and casts rays between them.
#include "propagation/diffraction/edges/edge_graph.h"

#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// All nodes in a cell of this size share their list of neighbours. Chosen by hand. Smaller cells are more to gather;
// larger ones leave a node near their border with few neighbours on one side.
constexpr double kCellMetres = 6;
// Chosen by hand. More reach across larger rooms, and a quarter of them cost a ray for every node.
constexpr size_t kNeighbours = 256;
// Gathering a cell's neighbours takes about as long as this many rays.
constexpr int kRaysPerCell = 1500;
// Links pass this far off an edge, so that they clear the door frame or the rough rock beside it. Chosen by hand. More
// misses narrow gaps.
constexpr double kClearanceMetres = 0.03;
// A cell with room for more neighbours would take an edge from anywhere, but is kept through an edit that is further
// off than this. Chosen by hand. More gathers the cells of a sparse level again after more edits.
constexpr double kLeastOpenReachMetres = 200;

Vec3 cellOf(const Vec3& point) {
  const auto along = [](double metres) { return std::floor(metres / kCellMetres + 0.5); };
  return {along(point.x), along(point.y), along(point.z)};
}

uint64_t keyOf(const Vec3& cell) {
  uint64_t key = 0;
  for (int axis = 0; axis < 3; ++axis) key = mixBits(key + 1 + static_cast<uint64_t>(static_cast<int64_t>(cell[axis])));
  return key;
}

double distanceTo(const Box& box, const Vec3& point) {
  const auto along = [&](int axis) { return std::clamp<double>(point[axis], box.low[axis], box.high[axis]); };
  return distance(point, {along(0), along(1), along(2)});
}

// Beyond it lie none of these spans, and no new edge that would outrank one of them.
double reachOf(std::span<const EdgeSpan> spans, const Vec3& centre) {
  double metres = spans.size() < kNeighbours ? kLeastOpenReachMetres : 0;
  for (const EdgeSpan& span : spans) {
    metres = std::max({metres, distance(centre, span.at(span.from)), distance(centre, span.at(span.to)),
                       farthestRivalMetres(span, centre)});
  }
  return metres + kCellMetres;
}

EdgeSpan inFrame(const Transform& frame, EdgeSpan span) {
  span.start = frame.applyInverse(span.start);
  for (Vec3* direction : {&span.axis, &span.wingA, &span.wingB, &span.outwards})
    *direction = frame.applyInverseBasis(*direction);
  return span;
}

// A round edge stands for a whole patch, so it has no one silhouette.
bool passes(const EdgeGraph::Node& node, const Vec3& from) {
  return node.span.isRound || node.span.isSilhouetteFrom(from);
}

}  // namespace

std::shared_ptr<EdgeGraph> EdgeGraph::of(const World& world) {
  if (!world.firstStatic()) return nullptr;
  // A voxel grid counts as static even while it is carried about.
  std::vector<Place> places;
  const Transform frame = frameOf(world);
  for (const Instance& instance : world.instances) {
    if (!instance.moving)
      places.push_back({instance.piece->id, frame.applyInverse(instance.pose.apply(Vec3{1, 1, 1} * kCellMetres))});
  }
  ExposedEdges& known = *world.exposedEdges;
  const auto lock = known.lock(world);
  if (known.graph && !hasAnyMoved(known.graph->places_, places)) return known.graph;
  known.graph = std::make_shared<EdgeGraph>();
  const std::shared_ptr<EdgeGraph> earlier = std::exchange(known.earlierGraph, nullptr);
  if (earlier && !hasAnyMoved(earlier->places_, places)) known.graph->takeOver(*earlier, known.changesSinceGraph);
  known.changesSinceGraph.clear();
  known.graph->places_ = std::move(places);
  return known.graph;
}

Transform EdgeGraph::frameOf(const World& world) { return world.exposedEdges->frameIn(world); }

bool EdgeGraph::hasAnyMoved(std::span<const Place> before, std::span<const Place> after) {
  auto other = before.begin();
  for (const Place& place : after) {
    while (other != before.end() && other->piece < place.piece) ++other;
    if (other == before.end()) break;
    if (other->piece == place.piece && !(distance(other->point, place.point) < kClearanceMetres)) return true;
  }
  return false;
}

void EdgeGraph::takeOver(EdgeGraph& earlier, std::span<const Box> changes) {
  const std::lock_guard lock(earlier.mutex_);
  std::vector<const Cell*> kept;
  std::vector<Node*> copies(earlier.nodes_.size());
  std::vector<bool> isNeeded(earlier.nodes_.size());
  for (const auto& entry : earlier.byCell_) {
    const Cell& cell = entry.second;
    if (std::ranges::any_of(changes, [&](const Box& box) { return distanceTo(box, cell.centre) <= cell.reachMetres; }))
      continue;
    kept.push_back(&cell);
    for (const Node* node : *cell.nodes) isNeeded[node->id] = true;
  }
  for (const Node& node : earlier.nodes_) {
    if (isNeeded[node.id]) copies[node.id] = &nodeOf(node.span, node.point);
  }
  const auto copied = [&](const Nodes& nodes) {
    auto list = std::make_shared<std::vector<Node*>>();
    list->reserve(nodes->size());
    for (const Node* node : *nodes) list->push_back(copies[node->id]);
    return list;
  };
  for (const Cell* cell : kept)
    byCell_[keyOf(cellOf(cell->centre))] = {copied(cell->nodes), cell->centre, cell->reachMetres};
  // A node's links lead to the neighbours of its own cell.
  for (const Node& node : earlier.nodes_) {
    if (copies[node.id] && node.links && byCell_.contains(keyOf(cellOf(node.point))))
      copies[node.id]->links = copied(node.links);
  }
}

EdgeGraph::Node& EdgeGraph::nodeOf(const EdgeSpan& span, const Vec3& point) {
  const uint64_t key = mixBits(static_cast<uint64_t>(span.piece) << 32 | static_cast<uint32_t>(span.edge)) +
                       static_cast<uint64_t>(span.from * 1000);
  Node*& node = bySpan_[key];
  if (!node) {
    nodes_.push_back({static_cast<int32_t>(nodes_.size()), span, point, nullptr});
    node = &nodes_.back();
  }
  return *node;
}

EdgeGraph::Nodes EdgeGraph::nodesNear(const World& world, const Vec3& point, int& raysLeft) {
  const Vec3 cell = cellOf(point);
  const uint64_t key = keyOf(cell);
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = byCell_.find(key); found != byCell_.end()) return found->second.nodes;
  }
  if (raysLeft <= 0) return nullptr;
  raysLeft -= kRaysPerCell;
  const Transform frame = frameOf(world);
  const Vec3 centre = frame.apply(cell * kCellMetres);
  const std::vector<EdgeSpan> spans =
      edgeSpansBetween({world, 0, true}, centre, centre, kNeighbours, EdgeKind::borderOfWay);

  auto nodes = std::make_shared<std::vector<Node*>>();
  const std::lock_guard lock(mutex_);
  for (const EdgeSpan& span : spans) {
    const Vec3 beside = span.at((span.from + span.to) / 2) + span.outwards * kClearanceMetres;
    nodes->push_back(&nodeOf(inFrame(frame, span), frame.applyInverse(beside)));
  }
  return byCell_.try_emplace(key, Cell{std::move(nodes), cell * kCellMetres, reachOf(spans, centre)})
      .first->second.nodes;
}

EdgeGraph::Nodes EdgeGraph::linksOf(const World& world, Node& node, int& raysLeft) {
  {
    const std::lock_guard lock(mutex_);
    if (node.links) return node.links;
  }
  const Nodes neighbours = raysLeft > 0 ? nodesNear(world, node.point, raysLeft) : nullptr;
  if (!neighbours) return nullptr;
  const WorldView view{world, 0, true};
  const Transform frame = frameOf(world);
  const Vec3 from = frame.apply(node.point);
  auto links = std::make_shared<std::vector<Node*>>();
  for (Node* other : *neighbours) {
    if (other == &node || !passes(node, other->point) || !passes(*other, node.point)) continue;
    --raysLeft;
    if (!view.isBlocked(Ray::between(from, frame.apply(other->point)))) links->push_back(other);
  }
  const std::lock_guard lock(mutex_);
  if (!node.links) node.links = std::move(links);
  return node.links;
}

}  // namespace earshot::rays
