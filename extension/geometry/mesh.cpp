// Builds a mesh: its triangles, BVH, diffracting edges and surfaces.
#include "geometry/mesh.h"

#include <future>
#include <unordered_set>

#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// Faces that turn by less than 25° make no sharp edge. Path profiles follow them all the same. Chosen by hand. A
// smaller angle gives the search over edges more to try.
constexpr double kSharpCosine = -0.906;
// A smooth shape that is this large in two directions, such as a cave, gets one round edge in each cell of this size,
// so that a long way can wind along its walls. Each has this length, and clears the bulge between it and the next by
// standing this far off. All were chosen by hand. Smaller cells follow a wall more closely, and crowd out the doorways.
constexpr double kLargeShapeMetres = 4, kRoundCellMetres = 1.5, kRoundEdgeMetres = 0.8, kRoundLiftMetres = 0.1;
// Ground gets none, since profiles find the way over it.
constexpr double kGroundCosine = 0.7;
// Shorter edges do not diffract. Chosen by hand. Less keeps more edges of fine detail, which the search has to rank.
constexpr double kShortestEdgeMetres = 0.04;
// Square metres, of twice a triangle's area. A smaller one has no usable normal.
constexpr double kSmallestArea = 1e-10;
// Vertices further out are taken for bad data and dropped. Floats are a metre apart there.
constexpr double kFarthestMetres = 1e7;
// Chosen by hand. Larger clusters are fewer to rank in a diffraction search, and each costs more to open.
constexpr int kEdgesPerCluster = 32;
// From this size on, surfaces are merged on a second thread. Chosen by hand. Less starts threads that save little time.
constexpr size_t kTrianglesWorthAThread = 100000;

bool isUsable(const Vec3& point) { return isFinite(point) && largestCoordinate(point) < kFarthestMetres; }

// Rounding grows with the distance from the mesh's origin, and the seal with it.
double sealOf(const Corners& corners) {
  const double farthest =
      std::max({largestCoordinate(corners[0]), largestCoordinate(corners[1]), largestCoordinate(corners[2])});
  return std::max(kSealMetres, 5e-7 * farthest);
}

Vec3 meanOfParts(std::span<const std::shared_ptr<Shape>> shapes, std::span<const Transform> transforms) {
  Vec3 sum;
  double count = 0;
  for (size_t part = 0; part < shapes.size(); ++part) {
    for (const Shape::Face& face : shapes[part]->faces) {
      const Vec3 point = transforms[part].apply(shapes[part]->vertices[face.corners[0]]);
      if (!isFinite(point) || largestCoordinate(point) > kFarthestMetres) continue;
      sum = sum + point;
      ++count;
    }
  }
  return sum * (1 / std::max(count, 1.0));
}

SolidBounds boundsOf(const Shape& shape, const Transform& transform, const Vec3& origin) {
  Box box;
  for (const Vec3 vertex : shape.vertices) box.grow(vertex, 0);
  const Vec3 low = Vec3::read(box.low), high = Vec3::read(box.high), half = (high - low) * 0.5;
  return {transform.apply(low + half) - origin,
          {normalized(transform.x), normalized(transform.y), normalized(transform.z)},
          {half.x * length(transform.x), half.y * length(transform.y), half.z * length(transform.z)},
          shape.materialCount};
}

void addTriangles(Mesh& mesh, std::vector<Corners>& allCorners, const Shape& shape, const Transform& transform,
                  int32_t part) {
  const auto vertex = [&](int32_t index) { return transform.apply(shape.vertices[index]) - mesh.origin; };
  const bool isMirrored = transform.determinant() < 0;
  for (const Shape::Face& face : shape.faces) {
    Corners corners{vertex(face.corners[0]), vertex(face.corners[1]), vertex(face.corners[2])};
    if (isMirrored) std::swap(corners[1], corners[2]);
    const Vec3 spread = cross(corners[1] - corners[0], corners[2] - corners[0]);
    if (!std::ranges::all_of(corners, isUsable) || length(spread) < kSmallestArea) continue;
    mesh.triangles.push_back({{normalized(spread), dot(normalized(spread), corners[0])},
                              part + face.materialIndex,
                              0,
                              face.solidity,
                              face.materialIndex});
    allCorners.push_back(corners);
  }
}

struct SharpCrease {
  Edge edge;
  std::array<int32_t, 2> vertices;
  bool isTaken = false;
};

bool continues(const Edge& a, const Edge& b) {
  const auto isAlike = [](const Vec3& one, const Vec3& other) { return dot(one, other) > 1 - 1e-6; };
  return std::abs(dot(normalized(a.to - a.from), normalized(b.to - b.from))) > 1 - 1e-8 &&
         ((isAlike(a.wingA, b.wingA) && isAlike(a.wingB, b.wingB)) ||
          (isAlike(a.wingA, b.wingB) && isAlike(a.wingB, b.wingA)));
}

// Creases in one line become one edge, so that a jamb is the same however finely it is cut.
void addJoined(Mesh& mesh, std::vector<SharpCrease>& creases) {
  std::vector<std::pair<int32_t, SharpCrease*>> byVertex;
  for (SharpCrease& crease : creases) {
    for (const int32_t vertex : crease.vertices) byVertex.emplace_back(vertex, &crease);
  }
  std::ranges::sort(byVertex);
  for (SharpCrease& crease : creases) {
    if (std::exchange(crease.isTaken, true)) continue;
    Edge edge = crease.edge;
    for (const int end : {0, 1}) {
      for (int32_t vertex = crease.vertices[end];;) {
        const auto meeting =
            std::ranges::equal_range(byVertex, vertex, {}, [](const auto& entry) { return entry.first; });
        const auto next = std::ranges::find_if(
            meeting, [&](const auto& entry) { return !entry.second->isTaken && continues(edge, entry.second->edge); });
        if (next == meeting.end()) break;
        SharpCrease& other = *next->second;
        other.isTaken = true;
        const bool runsOn = other.vertices[0] == vertex;
        (end ? edge.to : edge.from) = runsOn ? other.edge.to : other.edge.from;
        vertex = other.vertices[runsOn];
      }
    }
    if (distance(edge.from, edge.to) > kShortestEdgeMetres) mesh.edges.push_back(edge);
  }
}

void addEdges(Mesh& mesh, const Shape& shape, const Transform& transform, int32_t part) {
  const auto vertex = [&](int32_t index) { return transform.apply(shape.vertices[index]) - mesh.origin; };
  const bool isLarge = std::ranges::count_if(mesh.solids[part].halfSizes,
                                             [](double half) { return 2 * half >= kLargeShapeMetres; }) >= 2;
  std::unordered_set<uint64_t> roundCells;
  std::vector<SharpCrease> sharp;
  const auto creases = takeCreases(shape);
  for (const Shape::Crease& crease : *creases) {
    const Vec3 from = vertex(crease.from), to = vertex(crease.to), axis = normalized(to - from);
    if (!isUsable(from) || !isUsable(to)) continue;
    const Vec3 wingA = normalized(perpendicularPart(vertex(crease.cornerA) - from, axis)),
               wingB = normalized(perpendicularPart(vertex(crease.cornerB) - from, axis));
    if (dot(wingA, wingB) > kSharpCosine) {
      sharp.push_back({{from, to, wingA, wingB, part}, {crease.from, crease.to}});
      continue;
    }
    const Vec3 outwards = -normalized(wingA + wingB), middle = lerp(from, to, 0.5) + outwards * kRoundLiftMetres;
    if (!isLarge || std::abs(outwards.y) > kGroundCosine || dot(outwards, outwards) < 0.5) continue;
    uint64_t cell = 0;
    for (int index = 0; index < 3; ++index)
      cell = mixBits(cell + 1 + static_cast<uint64_t>(std::llround(middle[index] / kRoundCellMetres)));
    const Vec3 half = axis * (std::max(distance(from, to), kRoundEdgeMetres) / 2);
    if (roundCells.insert(cell).second) mesh.edges.push_back({middle - half, middle + half, wingA, wingB, part, true});
  }
  addJoined(mesh, sharp);
}

TrianglePacket pack(const Mesh& mesh, std::span<const Corners> allCorners, std::span<const int32_t> leaf) {
  TrianglePacket packet{};
  const auto store = [&](int slot, int lane, const Plane& plane) {
    for (int axis = 0; axis < 3; ++axis) packet.planes[slot][axis][lane] = static_cast<float>(plane.normal[axis]);
    packet.planes[slot][3][lane] = static_cast<float>(plane.offset);
  };
  for (int lane = 0; lane < TrianglePacket::kWidth; ++lane) {
    if (lane >= std::ssize(leaf)) {
      // No point is inside this side.
      store(1, lane, {{}, kInfinity});
      packet.triangles[lane] = -1;
      continue;
    }
    const Plane& plane = mesh.triangles[leaf[lane]].plane;
    const Corners& corners = allCorners[leaf[lane]];
    packet.triangles[lane] = leaf[lane];
    store(0, lane, plane);
    for (int side = 0; side < 3; ++side) {
      const Vec3 inwards = normalized(cross(plane.normal, corners[(side + 1) % 3] - corners[side]));
      store(side + 1, lane, {inwards, dot(inwards, corners[side]) - sealOf(corners)});
    }
  }
  return packet;
}

// Adds them to the mesh, sorted into clusters. They are all sharp, or all round.
void addClusters(Mesh& mesh, std::span<const Edge> edges) {
  std::vector<Box> boxes(edges.size());
  for (size_t index = 0; index < boxes.size(); ++index) {
    boxes[index].grow(edges[index].from, 0);
    boxes[index].grow(edges[index].to, 0);
  }
  const Bvh tree(boxes, kEdgesPerCluster);
  for (int leaf = 0; leaf < tree.leafCount(); ++leaf) {
    const auto first = static_cast<int32_t>(mesh.edges.size());
    Box box;
    double longest = 0;
    for (const int32_t index : tree.leaf(leaf)) {
      mesh.edges.push_back(edges[index]);
      box.grow(boxes[index]);
      longest = std::max(longest, distance(edges[index].from, edges[index].to));
    }
    const Vec3 low = Vec3::read(box.low), high = Vec3::read(box.high);
    mesh.edgeClusters.push_back({lerp(low, high, 0.5), distance(low, high) / 2, longest, first,
                                 static_cast<int32_t>(tree.leaf(leaf).size()), edges.front().isRound});
  }
}

void clusterEdges(Mesh& mesh) {
  std::vector<Edge> edges = std::exchange(mesh.edges, {});
  mesh.edges.reserve(edges.size());
  const auto sharp = std::ranges::stable_partition(edges, &Edge::isRound);
  addClusters(mesh, {sharp.begin(), sharp.end()});
  addClusters(mesh, {edges.begin(), sharp.begin()});
}

std::vector<int32_t> inverseOf(std::span<const int32_t> permutation) {
  std::vector<int32_t> inverse(permutation.size());
  for (int32_t index = 0; index < std::ssize(permutation); ++index) inverse[permutation[index]] = index;
  return inverse;
}

void sortByLeaf(Mesh& mesh, MergedSurfaces merged) {
  std::vector<Triangle> sorted;
  sorted.reserve(mesh.triangles.size());
  for (const int32_t rank : mesh.bvh.items) {
    Triangle& triangle = sorted.emplace_back(mesh.triangles[rank]);
    triangle.surfaceArea = static_cast<float>(merged.surfaces[triangle.surface].area);
  }
  mesh.triangles = std::move(sorted);
  const std::vector<int32_t> byRank = inverseOf(mesh.bvh.items);
  for (int32_t& first : merged.firstTriangles) first = byRank[first];
  mesh.surfaces.assign(merged.surfaces, merged.firstTriangles, mesh);
}

}  // namespace

Mesh::Mesh(std::span<const std::shared_ptr<Shape>> shapes, std::span<const Transform> transforms)
    : origin(meanOfParts(shapes, transforms)) {
  std::vector<Corners> corners;
  for (size_t solid = 0; solid < shapes.size(); ++solid) {
    const auto part = static_cast<int32_t>(partCount);
    addTriangles(*this, corners, *shapes[solid], transforms[solid], part);
    partCount += shapes[solid]->materialCount;
    solids.resize(partCount, boundsOf(*shapes[solid], transforms[solid], origin));
    addEdges(*this, *shapes[solid], transforms[solid], part);
  }

  // It takes as long as the tree, and shares nothing with it that either changes.
  auto merging = std::async(corners.size() > kTrianglesWorthAThread ? std::launch::async : std::launch::deferred,
                            [&] { return mergeSurfaces(triangles, corners); });
  std::vector<Box> boxes(corners.size());
  for (size_t index = 0; index < boxes.size(); ++index) {
    for (const Vec3& corner : corners[index]) boxes[index].grow(corner, 2 * sealOf(corners[index]));
  }
  bvh = Bvh(boxes, TrianglePacket::kWidth);
  boxes = std::vector<Box>();
  bvh.nodes.shrink_to_fit();
  packets.reserve(bvh.leafCount());
  for (int leaf = 0; leaf < bvh.leafCount(); ++leaf) packets.push_back(pack(*this, corners, bvh.leaf(leaf)));
  clusterEdges(*this);
  MergedSurfaces merged = merging.get();
  corners = std::vector<Corners>();
  sortByLeaf(*this, std::move(merged));
}

const std::vector<int32_t>& Mesh::trianglesByRank() const {
  std::call_once(isRanked_, [this] { trianglesByRank_ = inverseOf(bvh.items); });
  return trianglesByRank_;
}

}  // namespace earshot::rays
