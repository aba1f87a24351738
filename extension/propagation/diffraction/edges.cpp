#include "propagation/diffraction/edges.h"

#include <queue>

#include "propagation/diffraction/voxel_edges.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

constexpr double kSampleMetres = 0.3;
constexpr int kMaxSamples = 24;
constexpr int kBisections = 6;
constexpr double kEndMarginMetres = 0.01;
// Edges are ranked by (detour + this) / length, and no length counts for more than the next constant.
constexpr double kDetourBiasMetres = 1;
constexpr double kLongEdgeMetres = 2;
// Of the edges looked at, all but this share may turn out to be seams.
constexpr size_t kLooksPerStretch = 24;

// `cells` is the length of an edge of a voxel grid.
std::optional<Stretch> posed(const View& view, const Instance& instance, int32_t index, int32_t cells) {
  const Mesh& mesh = *instance.mesh;
  const bool isOfMesh = index >= 0 && index < std::ssize(mesh.edges);
  const std::optional<Edge> found = mesh.volume ? edgeOf(*mesh.volume, {index, cells})
                                    : isOfMesh  ? std::optional(mesh.edges[index])
                                                : std::nullopt;
  if (!found || !view.sees(instance.piece->parts[found->part])) return std::nullopt;
  const Edge& edge = *found;
  const Transform& pose = instance.pose;
  return Stretch{instance.piece->id,
                 index,
                 pose.apply(edge.from),
                 pose.turn(unit(edge.to - edge.from)),
                 0,
                 distance(edge.from, edge.to),
                 pose.turn(edge.wingA),
                 pose.turn(edge.wingB),
                 pose.turn(-unit(edge.wingA + edge.wingB))};
}

// A seam or a buried edge has no way round it from one face to the other.
bool isExposedAt(const View& view, const Stretch& edge, double metres) {
  const Vec3 point = edge.at(metres), outside = point + edge.outwards * kEdgeLiftMetres;
  const double turn = dot(cross(edge.wingA, edge.wingB), edge.axis) < 0 ? -1 : 1;
  const auto isReachable = [&](const Vec3& wing, double sense) {
    const Vec3 beside = point + (wing + cross(wing, edge.axis) * sense) * kEdgeLiftMetres;
    return !view.isBlocked(Ray::between(outside, beside));
  };
  return isReachable(edge.wingA, turn) && isReachable(edge.wingB, -turn) && !solidAround(view, outside);
}

ExposedEdges::Stretches findExposed(const View& view, const Stretch& edge) {
  const double first = kEndMarginMetres, last = edge.to - kEndMarginMetres;
  const int steps = std::clamp(static_cast<int>((last - first) / kSampleMetres), 1, kMaxSamples);
  const auto border = [&](double exposed, double buried) {
    for (int step = 0; step < kBisections; ++step) {
      const double middle = (exposed + buried) / 2;
      (isExposedAt(view, edge, middle) ? exposed : buried) = middle;
    }
    return static_cast<float>(exposed - std::copysign(kEndMarginMetres, buried - exposed));
  };
  ExposedEdges::Stretches stretches;
  bool wasExposed = false;
  double previous = first;
  for (int step = 0; step <= steps; ++step) {
    const double metres = first + (last - first) * step / steps;
    const bool isExposed = isExposedAt(view, edge, metres);
    if (isExposed && !wasExposed) stretches.emplace_back(step ? border(metres, previous) : first, last);
    if (wasExposed && !isExposed) stretches.back().second = border(previous, metres);
    wasExposed = isExposed;
    previous = metres;
  }
  std::erase_if(stretches, [](const auto& stretch) { return stretch.second < stretch.first; });
  return stretches;
}

void addExposed(const World& world, const Instance& instance, Stretch edge, std::vector<Stretch>& stretches) {
  if (instance.moving) {
    edge.from += kEndMarginMetres;
    edge.to -= kEndMarginMetres;
    stretches.push_back(edge);
    return;
  }
  ExposedEdges& known = *world.exposedEdges;
  const std::lock_guard lock(known.mutex);
  const auto [entry, isNew] = known.byEdge.try_emplace(static_cast<uint64_t>(edge.piece) << 32 | edge.edge);
  if (isNew) entry->second = findExposed({world, 0, true}, edge);
  for (const auto& [from, to] : entry->second) {
    edge.from = from;
    edge.to = to;
    stretches.push_back(edge);
  }
}

}  // namespace

std::optional<Stretch> Stretch::find(const View& view, int32_t piece, int32_t edge, double from, double to) {
  const Instance* instance = view.world.find(piece);
  std::optional<Stretch> stretch = instance && from <= to ? posed(view, *instance, edge, 1) : std::nullopt;
  if (stretch) std::tie(stretch->from, stretch->to) = std::pair(from, to);
  return stretch;
}

std::vector<Stretch> stretchesBetween(const View& view, const Vec3& a, const Vec3& b, size_t count) {
  struct Waiting {
    double rank;
    const Instance* instance;
    // An edge, or the complement of a cluster or a chunk.
    int32_t index;
    int32_t cells = 0;
    bool operator<(const Waiting& other) const {
      return std::tie(rank, instance, index) > std::tie(other.rank, other.instance, other.index);
    }
  };
  const double straight = distance(a, b);
  const auto rankOf = [&](double wayMetres, double edgeMetres) {
    return (std::max(0.0, wayMetres - straight) + kDetourBiasMetres) / std::min(edgeMetres, kLongEdgeMetres);
  };
  std::vector<Waiting> clusters;
  for (const Instance& instance : view.world.instances) {
    const Vec3 localA = instance.pose.undo(a), localB = instance.pose.undo(b);
    for (int32_t index = 0; index < std::ssize(instance.mesh->edgeClusters); ++index) {
      const EdgeCluster& cluster = instance.mesh->edgeClusters[index];
      const double way = distance(localA, cluster.centre) + distance(localB, cluster.centre) - 2 * cluster.radius;
      clusters.push_back({rankOf(way, cluster.longestEdge), &instance, ~index});
    }
    const Volume* volume = instance.mesh->volume.get();
    if (!volume) continue;
    const double longest =
        Chunk::kSide * std::max({length(volume->side(0)), length(volume->side(1)), length(volume->side(2))});
    for (int32_t site = 0; site < std::ssize(volume->cells().sites); ++site) {
      if (!mayHaveEdges(*volume, site)) continue;
      const Cell corner = volume->cells().cornerOf(site);
      const Vec3 centre = volume->pointAt(Vec3::read(corner.data()) + Vec3{1, 1, 1} * (Chunk::kSide / 2));
      const double way = distance(localA, centre) + distance(localB, centre) - std::sqrt(3) * longest;
      clusters.push_back({rankOf(way, longest), &instance, ~site});
    }
  }
  std::priority_queue<Waiting> queue({}, std::move(clusters));

  std::vector<Stretch> stretches;
  for (size_t looks = 0; !queue.empty() && stretches.size() < count && looks < count * kLooksPerStretch;) {
    const Waiting next = queue.top();
    queue.pop();
    const Instance& instance = *next.instance;
    if (next.index >= 0) {
      addExposed(view.world, instance, *posed(view, instance, next.index, next.cells), stretches);
      ++looks;
      continue;
    }
    const auto offer = [&](int32_t index, int32_t cells) {
      const std::optional<Stretch> edge = posed(view, instance, index, cells);
      if (!edge) return;
      const Vec3 point = edge->at(edge->crossingBetween(a, b));
      queue.push({rankOf(distance(a, point) + distance(point, b), edge->to), next.instance, index, cells});
    };
    if (instance.mesh->volume) {
      for (const VoxelEdge& edge : edgesOfChunk(*instance.mesh->volume, ~next.index)) offer(edge.name, edge.cells);
      continue;
    }
    const EdgeCluster& cluster = instance.mesh->edgeClusters[~next.index];
    for (int32_t index = cluster.first; index < cluster.first + cluster.count; ++index) offer(index, 0);
  }
  return stretches;
}

}  // namespace earshot::rays
