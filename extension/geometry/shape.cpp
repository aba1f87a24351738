// Makes shapes from triangles and height maps, welds their vertices, and finds their creases and closed parts.
#include "geometry/shape.h"

#include <unordered_map>

#include "geometry/disjoint_sets.h"
#include "geometry/sampling.h"

namespace earshot::rays {
namespace {

// In the shape's own units: vertices in one cell of this size become one. Chosen by hand. More closes sloppier meshes,
// but collapses small faces.
constexpr double kWeldUnits = 1e-4;
// Flatter creases stay flat under any sensible scale, and are dropped. Chosen by hand. Less keeps creases that the mesh
// will only discard.
constexpr double kFlatRadians = 0.02;

// A vertex this near to a border lies on it. Chosen by hand, for the rounding of floats in a large level. More joins
// borders across a real gap.
constexpr double kOnBorderUnits = 1e-3;
// Of the borders that meet in a vertex, so many are tried. More only make a fan of loose triangles slow.
constexpr int kMaxMeetingBorders = 16;

// A shape with more faces does not keep its creases. Chosen by hand. They take 24 bytes a face, and 0.3 µs to find
// again.
constexpr size_t kFacesKeepingCreases = 20000;

struct HalfEdge {
  uint64_t ends;
  int32_t face;
  int32_t thirdCorner;
  int32_t sign;
};

std::vector<HalfEdge> sortedHalfEdges(const Shape& shape) {
  std::vector<HalfEdge> edges;
  edges.reserve(shape.faces.size() * 3);
  for (int32_t face = 0; face < std::ssize(shape.faces); ++face) {
    const auto& corners = shape.faces[face].corners;
    for (int side = 0; side < 3; ++side) {
      const uint64_t from = corners[side], to = corners[(side + 1) % 3];
      edges.push_back(
          {std::min(from, to) << 32 | std::max(from, to), face, corners[(side + 2) % 3], from < to ? 1 : -1});
    }
  }
  std::ranges::stable_sort(edges, {}, &HalfEdge::ends);
  return edges;
}

// Adds the edge as a crease, unless it is flat. Its open side is the widest gap between the faces round it, whichever
// way they face.
void addCrease(std::vector<Shape::Crease>& creases, const Shape& shape, std::span<const HalfEdge> sharing) {
  const auto from = static_cast<int32_t>(sharing[0].ends >> 32), to = static_cast<int32_t>(sharing[0].ends);
  const Vec3 axis = normalized(shape.vertices[to] - shape.vertices[from]);
  const auto wingOf = [&](const HalfEdge& edge) {
    return perpendicularPart(shape.vertices[edge.thirdCorner] - shape.vertices[from], axis);
  };
  const Vec3 first = wingOf(sharing[0]);
  double least = 0, most = 0;
  Shape::Crease crease{from, to, sharing[0].thirdCorner, sharing[0].thirdCorner};
  for (const HalfEdge& edge : sharing.subspan(1)) {
    const Vec3 wing = wingOf(edge);
    const double angle = std::atan2(dot(cross(first, wing), axis), dot(first, wing));
    if (angle < least) std::tie(least, crease.cornerA) = std::pair(angle, edge.thirdCorner);
    if (angle > most) std::tie(most, crease.cornerB) = std::pair(angle, edge.thirdCorner);
  }
  if (most - least < kPi - kFlatRadians) creases.push_back(crease);
}

// At a T-junction, one face's border runs along shorter ones of others. Cut at their ends, it shares its pieces with
// them, and they make the creases of a welded mesh. The result is sorted.
std::vector<HalfEdge> cutAtJunctions(const Shape& shape, std::span<const HalfEdge> borders) {
  const auto endsOf = [](const HalfEdge& edge) {
    return std::pair(static_cast<int32_t>(edge.ends >> 32), static_cast<int32_t>(edge.ends));
  };
  std::vector<std::pair<int32_t, int32_t>> links;
  for (const HalfEdge& border : borders) {
    const auto [from, to] = endsOf(border);
    links.insert(links.end(), {{from, to}, {to, from}});
  }
  std::ranges::sort(links);
  // The next vertex on the way from one to the other, along a border in the same line.
  const auto nextTowards = [&](int32_t from, int32_t to) {
    const Vec3 start = shape.vertices[from], line = shape.vertices[to] - start, axis = normalized(line);
    std::pair nearest(length(line) - kOnBorderUnits, to);
    auto link = std::ranges::lower_bound(links, std::pair(from, 0));
    for (int tried = 0; link != links.end() && link->first == from && tried < kMaxMeetingBorders; ++link, ++tried) {
      const Vec3 offset = shape.vertices[link->second] - start;
      const double along = dot(offset, axis);
      if (along > kOnBorderUnits && along < nearest.first && length(offset - axis * along) < kOnBorderUnits)
        nearest = {along, link->second};
    }
    return nearest.second;
  };
  std::vector<HalfEdge> pieces;
  for (const HalfEdge& border : borders) {
    auto [from, to] = endsOf(border);
    const auto add = [&](uint64_t one, uint64_t other) {
      pieces.push_back({std::min(one, other) << 32 | std::max(one, other), border.face, border.thirdCorner, 0});
    };
    for (int end = 0; end < 2; ++end, std::swap(from, to)) {
      for (int32_t next; (next = nextTowards(from, to)) != to; from = next) add(from, next);
    }
    add(from, to);
  }
  std::ranges::stable_sort(pieces, {}, &HalfEdge::ends);
  return pieces;
}

std::shared_ptr<const std::vector<Shape::Crease>> creasesOf(const Shape& shape, std::span<const HalfEdge> edges) {
  auto creases = std::make_shared<std::vector<Shape::Crease>>();
  const auto forEachEdge = [](std::span<const HalfEdge> sorted, const auto& take) {
    for (size_t start = 0, end = 0; start < sorted.size(); start = end) {
      while (end < sorted.size() && sorted[end].ends == sorted[start].ends) ++end;
      take(sorted.subspan(start, end - start));
    }
  };
  std::vector<HalfEdge> borders;
  forEachEdge(edges, [&](std::span<const HalfEdge> sharing) {
    if (sharing.size() == 1) return borders.push_back(sharing[0]);
    addCrease(*creases, shape, sharing);
  });
  forEachEdge(cutAtJunctions(shape, borders),
              [&](std::span<const HalfEdge> sharing) { addCrease(*creases, shape, sharing); });
  return creases;
}

struct CellHash {
  size_t operator()(const std::array<int64_t, 3>& cell) const {
    return mixBits(cell[0] + mixBits(cell[1] + mixBits(cell[2])));
  }
};

}  // namespace

std::shared_ptr<const std::vector<Shape::Crease>> takeCreases(const Shape& shape) {
  std::unique_lock lock(shape.creases->mutex);
  auto list = shape.creases->list;
  if (shape.faces.size() > kFacesKeepingCreases) shape.creases->list = nullptr;
  lock.unlock();
  return list ? list : creasesOf(shape, sortedHalfEdges(shape));
}

void joinFaces(Shape& shape, Solidity solidityIfClosed) {
  for (const Shape::Face& face : shape.faces) {
    for (const int32_t corner : face.corners) shape.bounds.grow(shape.vertices[corner], 0);
  }
  const std::vector<HalfEdge> edges = sortedHalfEdges(shape);
  DisjointSets groups(shape.faces.size());
  std::vector<int32_t> facesAtOpenings, facesAtBorders;
  for (size_t start = 0, end = 0; start < edges.size(); start = end) {
    int balance = 0;
    for (; end < edges.size() && edges[end].ends == edges[start].ends; ++end) {
      balance += edges[end].sign;
      groups.join(edges[end].face, edges[start].face);
    }
    if (balance != 0) facesAtOpenings.push_back(edges[start].face);
    if (balance % 2 != 0) facesAtBorders.push_back(edges[start].face);
  }
  shape.creases->list = creasesOf(shape, edges);

  std::vector<bool> isOpen(shape.faces.size());
  for (const int32_t face : facesAtBorders) isOpen[groups.find(face)] = true;
  for (const int32_t face : facesAtOpenings) shape.flaws[layout::Flaws::flipped] += !isOpen[groups.find(face)];
  for (const int32_t face : facesAtOpenings) isOpen[groups.find(face)] = true;
  // Closed parts count together, since a hollow faces inwards. Alone, it is a room of sheets.
  double volume = 0, unsignedVolume = 0;
  for (int32_t face = 0; face < std::ssize(shape.faces); ++face) {
    if (isOpen[groups.find(face)]) continue;
    const auto corner = [&](int index) { return shape.vertices[shape.faces[face].corners[index]] - shape.vertices[0]; };
    const double cone = dot(corner(0), cross(corner(1), corner(2)));
    volume += cone;
    unsignedVolume += std::abs(cone);
  }
  if (volume <= 1e-7 * unsignedVolume) return;
  for (int32_t face = 0; face < std::ssize(shape.faces); ++face) {
    if (!isOpen[groups.find(face)]) shape.faces[face].solidity = solidityIfClosed;
  }
}

std::shared_ptr<Shape> makeSurfacesShape(std::span<const TriangleList> surfaces) {
  if (std::ssize(surfaces) > kMaxShapeMaterials)
    throw std::invalid_argument("a mesh has at most " + std::to_string(kMaxShapeMaterials) + " surfaces");
  auto shape = std::make_shared<Shape>();
  shape->materialCount = std::max<int>(1, surfaces.size());
  size_t expected = 0;
  for (const TriangleList& surface : surfaces) expected += surface.vertices.size() / 9;
  std::unordered_map<std::array<int64_t, 3>, int32_t, CellHash> welded(expected);
  const auto indexOf = [&](const Vec3& point) {
    const auto cell = [](double value) { return static_cast<int64_t>(std::llround(value / kWeldUnits)); };
    const auto [entry, isNew] =
        welded.try_emplace({cell(point.x), cell(point.y), cell(point.z)}, shape->vertices.size());
    if (isNew) shape->vertices.emplace_back(point);
    return entry->second;
  };
  for (size_t materialIndex = 0; materialIndex < surfaces.size(); ++materialIndex) {
    const TriangleList& surface = surfaces[materialIndex];
    const size_t vertexCount = surface.vertices.size() / 3;
    const auto corner = [&](size_t at) {
      const size_t vertex = surface.indices.empty() ? at : static_cast<size_t>(surface.indices[at]);
      return vertex < vertexCount ? Vec3::read(&surface.vertices[3 * vertex]) : Vec3{NAN, 0, 0};
    };
    for (size_t at = 0; at + 3 <= (surface.indices.empty() ? vertexCount : surface.indices.size()); at += 3) {
      const Vec3 a = corner(at), b = corner(at + 2), c = corner(at + 1);
      ++shape->flaws[layout::Flaws::given];
      if (!isFinite(a + b + c)) {
        ++shape->flaws[layout::Flaws::notFinite];
        continue;
      }
      shape->flaws[layout::Flaws::withoutArea] += length(cross(b - a, c - a)) == 0;
      const std::array corners{indexOf(a), indexOf(b), indexOf(c)};
      if (corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0])
        shape->faces.push_back({corners, Solidity::sheet, static_cast<uint8_t>(materialIndex)});
    }
  }
  joinFaces(*shape, Solidity::closed);
  return shape;
}

std::shared_ptr<Shape> makeTriangleShape(std::span<const float> triangles) {
  const TriangleList surface{triangles, {}};
  return makeSurfacesShape({&surface, 1});
}

std::shared_ptr<Shape> makeHeightShape(std::span<const float> heights, int width) {
  if (width < 1) throw std::invalid_argument("a height map needs a width");
  auto shape = std::make_shared<Shape>();
  const int depth = static_cast<int>(heights.size()) / width;
  shape->vertices.reserve(heights.size());
  shape->faces.reserve(2 * heights.size());
  for (int index = 0; index < width * depth; ++index) {
    shape->vertices.emplace_back(
        Vec3{index % width - (width - 1) / 2.0, heights[index], index / width - (depth - 1) / 2.0});
  }
  // Jolt marks a hole with the largest float.
  const auto isGround = [&](int32_t index) { return std::abs(heights[index]) < 1e30f; };
  for (int row = 0; row + 1 < depth; ++row) {
    for (int32_t at = row * width; at + 1 < (row + 1) * width; ++at) {
      for (const std::array corners : {std::array{at, at + width, at + 1}, {at + 1, at + width, at + width + 1}}) {
        if (std::ranges::all_of(corners, isGround)) shape->faces.push_back({corners});
      }
    }
  }
  joinFaces(*shape, Solidity::sheet);
  return shape;
}

}  // namespace earshot::rays
