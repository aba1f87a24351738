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

const Instance* firstStatic(const World& world) {
  const auto found = std::ranges::find(world.instances, false, &Instance::moving);
  return found == world.instances.end() ? nullptr : &*found;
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
  if (!firstStatic(world)) return nullptr;
  // A voxel grid counts as static even while it is carried about.
  std::vector<Vec3> places;
  const Transform& frame = frameOf(world);
  for (const Instance& instance : world.instances) {
    if (!instance.moving) places.push_back(frame.applyInverse(instance.pose.apply(Vec3{1, 1, 1} * kCellMetres)));
  }
  const auto isSamePlace = [](const Vec3& a, const Vec3& b) { return distance(a, b) < kClearanceMetres; };
  ExposedEdges& known = *world.exposedEdges;
  const std::lock_guard lock(known.mutex);
  if (!known.graph || !std::ranges::equal(known.graph->places_, places, isSamePlace)) {
    known.graph = std::make_shared<EdgeGraph>();
    known.graph->places_ = std::move(places);
  }
  return known.graph;
}

const Transform& EdgeGraph::frameOf(const World& world) { return firstStatic(world)->pose; }

EdgeGraph::Nodes EdgeGraph::nodesNear(const World& world, const Vec3& point, int& raysLeft) {
  const auto cellOf = [](double metres) { return std::floor(metres / kCellMetres + 0.5); };
  const Vec3 cell{cellOf(point.x), cellOf(point.y), cellOf(point.z)};
  uint64_t key = 0;
  for (int axis = 0; axis < 3; ++axis) key = mixBits(key + 1 + static_cast<uint64_t>(static_cast<int64_t>(cell[axis])));
  {
    const std::lock_guard lock(mutex_);
    if (const auto found = byCell_.find(key); found != byCell_.end()) return found->second;
  }
  if (raysLeft <= 0) return nullptr;
  raysLeft -= kRaysPerCell;
  const Transform& frame = frameOf(world);
  const Vec3 centre = frame.apply(cell * kCellMetres);
  const std::vector<EdgeSpan> spans =
      edgeSpansBetween({world, 0, true}, centre, centre, kNeighbours, EdgeKind::borderOfWay);

  auto nodes = std::make_shared<std::vector<Node*>>();
  const std::lock_guard lock(mutex_);
  for (const EdgeSpan& span : spans) {
    const uint64_t spanKey = mixBits(static_cast<uint64_t>(span.piece) << 32 | static_cast<uint32_t>(span.edge)) +
                             static_cast<uint64_t>(span.from * 1000);
    Node*& node = bySpan_[spanKey];
    if (!node) {
      const Vec3 beside = span.at((span.from + span.to) / 2) + span.outwards * kClearanceMetres;
      nodes_.push_back(
          {static_cast<int32_t>(nodes_.size()), inFrame(frame, span), frame.applyInverse(beside), nullptr});
      node = &nodes_.back();
    }
    nodes->push_back(node);
  }
  return byCell_.try_emplace(key, std::move(nodes)).first->second;
}

EdgeGraph::Nodes EdgeGraph::linksOf(const World& world, Node& node, int& raysLeft) {
  {
    const std::lock_guard lock(mutex_);
    if (node.links) return node.links;
  }
  const Nodes neighbours = raysLeft > 0 ? nodesNear(world, node.point, raysLeft) : nullptr;
  if (!neighbours) return nullptr;
  const WorldView view{world, 0, true};
  const Transform& frame = frameOf(world);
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
