// Ranks edges between two points, and finds which spans of them stand in open air.
#include "propagation/diffraction/edges/edges.h"

#include <queue>

#include "propagation/diffraction/edges/voxel_edges.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// An edge is tested for open air at points this far apart, and at no more than the next constant. Both were chosen by
// hand. Denser points find narrower gaps, at a few casts each.
constexpr double kSampleMetres = 0.3;
constexpr int kMaxSamples = 24;
// Steps that find where an edge becomes buried, to a 64th of that spacing. Chosen by hand. Each costs one more test.
constexpr int kBisections = 6;
// A span stops this far short of its ends. Chosen by hand. Less lets a path slip through the surface that the edge
// meets there.
constexpr double kEndMarginMetres = 0.01;
// Edges are ranked by (path difference + this) / length, and no length counts for more than the next constant. Both
// were chosen by hand. Larger values favour the edges of walls over those of nearby clutter.
constexpr double kPathDifferenceBiasMetres = 1;
constexpr double kLongEdgeMetres = 2;
// Edges that are tested for each span that is wanted, since most may be seams between solids. Chosen by hand. More
// copes with levels of many blocks, and takes longer there.
constexpr size_t kTestsPerSpan = 24;
// Shorter edges are those of props and mouldings. Chosen by hand: less fills the graph of edges with clutter, and more
// misses a jamb that is built of small blocks.
constexpr double kShortestBorderMetres = 0.2;

// `cells` is the length of an edge of a voxel grid.
std::optional<EdgeSpan> posed(const WorldView& view, const Instance& instance, int32_t index, int32_t cells) {
  const Mesh& mesh = *instance.mesh;
  const bool isOfMesh = index >= 0 && index < std::ssize(mesh.edges);
  const std::optional<Edge> found = mesh.voxels ? edgeOf(*mesh.voxels, {index, cells})
                                    : isOfMesh  ? std::optional(mesh.edges[index])
                                                : std::nullopt;
  if (!found || !view.sees(instance.piece->parts[found->part])) return std::nullopt;
  const Edge& edge = *found;
  const Transform& pose = instance.pose;
  return EdgeSpan{instance.piece->id,
                  index,
                  pose.apply(edge.from),
                  pose.applyBasis(normalized(edge.to - edge.from)),
                  0,
                  distance(edge.from, edge.to),
                  pose.applyBasis(edge.wingA),
                  pose.applyBasis(edge.wingB),
                  pose.applyBasis(-normalized(edge.wingA + edge.wingB)),
                  edge.isRound};
}

// A seam or a buried edge has no way round it from one face to the other.
bool isExposedAt(const WorldView& view, const EdgeSpan& edge, double metres) {
  const Vec3 point = edge.at(metres), outside = point + edge.outwards * kEdgeLiftMetres;
  const double turn = dot(cross(edge.wingA, edge.wingB), edge.axis) < 0 ? -1 : 1;
  const auto isReachable = [&](const Vec3& wing, double sign) {
    const Vec3 beside = point + (wing + cross(wing, edge.axis) * sign) * kEdgeLiftMetres;
    return !view.isBlocked(Ray::between(outside, beside));
  };
  return isReachable(edge.wingA, turn) && isReachable(edge.wingB, -turn) && !solidAround(view, outside);
}

ExposedEdges::Spans findExposed(const WorldView& view, const EdgeSpan& edge) {
  const double first = kEndMarginMetres, last = edge.to - kEndMarginMetres;
  const int steps = std::clamp(static_cast<int>((last - first) / kSampleMetres), 1, kMaxSamples);
  const auto findBoundary = [&](double exposed, double buried) {
    for (int step = 0; step < kBisections; ++step) {
      const double middle = (exposed + buried) / 2;
      (isExposedAt(view, edge, middle) ? exposed : buried) = middle;
    }
    return static_cast<float>(exposed - std::copysign(kEndMarginMetres, buried - exposed));
  };
  ExposedEdges::Spans edgeSpans;
  bool wasExposed = false;
  double previous = first;
  for (int step = 0; step <= steps; ++step) {
    const double metres = first + (last - first) * step / steps;
    const bool isExposed = isExposedAt(view, edge, metres);
    if (isExposed && !wasExposed) edgeSpans.emplace_back(step ? findBoundary(metres, previous) : first, last);
    if (wasExposed && !isExposed) edgeSpans.back().second = findBoundary(previous, metres);
    wasExposed = isExposed;
    previous = metres;
  }
  std::erase_if(edgeSpans, [](const auto& edgeSpan) { return edgeSpan.second < edgeSpan.first; });
  return edgeSpans;
}

void addExposed(const World& world, const Instance& instance, EdgeSpan edge, std::vector<EdgeSpan>& edgeSpans) {
  if (instance.moving) {
    edge.from += kEndMarginMetres;
    edge.to -= kEndMarginMetres;
    edgeSpans.push_back(edge);
    return;
  }
  ExposedEdges& known = *world.exposedEdges;
  const auto lock = known.lock(world);
  const auto [entry, isNew] = known.byEdge.try_emplace(static_cast<uint64_t>(edge.piece) << 32 | edge.edge);
  if (isNew) entry->second = findExposed({world, 0, true}, edge);
  for (const auto& [from, to] : entry->second) {
    edge.from = from;
    edge.to = to;
    edgeSpans.push_back(edge);
  }
}

}  // namespace

std::optional<EdgeSpan> EdgeSpan::find(const WorldView& view, int32_t piece, int32_t edge, double from, double to) {
  const Instance* instance = view.world.find(piece);
  std::optional<EdgeSpan> edgeSpan = instance && from <= to ? posed(view, *instance, edge, 1) : std::nullopt;
  if (edgeSpan) std::tie(edgeSpan->from, edgeSpan->to) = std::pair(from, to);
  return edgeSpan;
}

double farthestRivalMetres(const EdgeSpan& span, const Vec3& point) {
  // Its whole edge has the rank, and is no shorter and no further off. Only a voxel cave has shorter ones.
  const double pathMetres = 2 * distance(point, span.at(span.diffractionPointBetween(point, point)));
  const double edgeMetres = std::clamp(span.to - span.from, kShortestBorderMetres, kLongEdgeMetres);
  return (pathMetres + kPathDifferenceBiasMetres) / edgeMetres * kLongEdgeMetres / 2;
}

std::vector<EdgeSpan> edgeSpansBetween(const WorldView& view, const Vec3& a, const Vec3& b, size_t count,
                                       EdgeKind kind) {
  const double shortestMetres = kind == EdgeKind::sharp ? 0 : kShortestBorderMetres;
  struct QueueEntry {
    double rank;
    const Instance* instance;
    // An edge, or the complement of a cluster or a chunk.
    int32_t index;
    int32_t cells = 0;
    bool operator<(const QueueEntry& other) const {
      return std::tie(rank, instance, index) > std::tie(other.rank, other.instance, other.index);
    }
  };
  const double straight = distance(a, b);
  const auto rankOf = [&](double pathMetres, double edgeMetres) {
    return (std::max(0.0, pathMetres - straight) + kPathDifferenceBiasMetres) / std::min(edgeMetres, kLongEdgeMetres);
  };
  std::vector<QueueEntry> clusters;
  for (const Instance& instance : view.world.instances) {
    if (view.staticOnly && instance.moving) continue;
    const Vec3 localA = instance.pose.applyInverse(a), localB = instance.pose.applyInverse(b);
    for (int32_t index = 0; index < std::ssize(instance.mesh->edgeClusters); ++index) {
      const EdgeCluster& cluster = instance.mesh->edgeClusters[index];
      if (cluster.longestEdge < shortestMetres || (cluster.isRound && kind == EdgeKind::sharp)) continue;
      const double minPathMetres =
          distance(localA, cluster.centre) + distance(localB, cluster.centre) - 2 * cluster.radius;
      clusters.push_back({rankOf(minPathMetres, cluster.longestEdge), &instance, ~index});
    }
    const VoxelSnapshot* voxels = instance.mesh->voxels.get();
    if (!voxels) continue;
    const double longest =
        Chunk::kSide * std::max({length(voxels->side(0)), length(voxels->side(1)), length(voxels->side(2))});
    for (int32_t chunkIndex = 0; chunkIndex < std::ssize(voxels->cells().chunks); ++chunkIndex) {
      if (!mayHaveEdges(*voxels, chunkIndex)) continue;
      const Cell corner = voxels->cells().cornerOf(chunkIndex);
      const Vec3 centre = voxels->pointAt(Vec3::read(corner.data()) + Vec3{1, 1, 1} * (Chunk::kSide / 2));
      const double minPathMetres = distance(localA, centre) + distance(localB, centre) - std::sqrt(3) * longest;
      clusters.push_back({rankOf(minPathMetres, longest), &instance, ~chunkIndex});
    }
  }
  std::priority_queue<QueueEntry> queue({}, std::move(clusters));

  std::vector<EdgeSpan> edgeSpans;
  for (size_t tests = 0; !queue.empty() && edgeSpans.size() < count && tests < count * kTestsPerSpan;) {
    const QueueEntry next = queue.top();
    queue.pop();
    const Instance& instance = *next.instance;
    if (next.index >= 0) {
      addExposed(view.world, instance, *posed(view, instance, next.index, next.cells), edgeSpans);
      ++tests;
      continue;
    }
    const auto enqueue = [&](int32_t index, int32_t cells) {
      const std::optional<EdgeSpan> edge = posed(view, instance, index, cells);
      // A voxel cave has no long edges.
      if (!edge || (cells == 0 && edge->to < shortestMetres)) return;
      const Vec3 point = edge->at(edge->diffractionPointBetween(a, b));
      queue.push({rankOf(distance(a, point) + distance(point, b), edge->to), next.instance, index, cells});
    };
    if (instance.mesh->voxels) {
      for (const VoxelEdge& edge : edgesOfChunk(*instance.mesh->voxels, ~next.index)) enqueue(edge.id, edge.cells);
      continue;
    }
    const EdgeCluster& cluster = instance.mesh->edgeClusters[~next.index];
    for (int32_t index = cluster.first; index < cluster.first + cluster.count; ++index) enqueue(index, 0);
  }
  return edgeSpans;
}

}  // namespace earshot::rays
