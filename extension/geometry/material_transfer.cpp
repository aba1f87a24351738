// Finds each face's material with a short ray through the visual meshes.
#include "geometry/material_transfer.h"

#include "geometry/ray_cast.h"

namespace earshot::rays {
namespace {

// A collider is a simpler thing than what is drawn, and may stand this far off it. Chosen by hand. More may pick up a
// neighbour's material; less leaves faces without one.
constexpr double kReachMetres = 0.5;
// Faces compared along one ray. Chosen by hand. Past this many, the nearest may be missed.
constexpr size_t kMaxHits = 32;

World worldOf(std::shared_ptr<const Mesh> mesh) {
  auto piece = std::make_shared<Piece>();
  piece->mesh = std::move(mesh);
  piece->parts.resize(piece->mesh->partCount);
  const Transform pose{.origin = piece->mesh->origin};
  return World({{piece, piece->mesh.get(), pose, false}}, nullptr);
}

}  // namespace

std::shared_ptr<Shape> transferMaterials(const Shape& shape, const Transform& placed,
                                         std::shared_ptr<const Mesh> visualMesh) {
  const int materialCount = static_cast<int>(visualMesh->partCount) + 1;
  if (materialCount > kMaxShapeMaterials)
    throw std::invalid_argument("a shape has at most " + std::to_string(kMaxShapeMaterials) + " materials");
  const World world = worldOf(std::move(visualMesh));
  auto result = std::make_shared<Shape>(shape);
  result->materialCount = materialCount;
  for (Shape::Face& face : result->faces) {
    const auto corner = [&](int index) { return placed.apply(shape.vertices[face.corners[index]]); };
    const Vec3 middle = (corner(0) + corner(1) + corner(2)) * (1.0 / 3);
    const Vec3 normal = normalized(cross(corner(1) - corner(0), corner(2) - corner(0)));
    face.materialIndex = static_cast<uint8_t>(result->materialCount - 1);
    if (!isFinite(middle + normal) || length(normal) < 0.5) continue;
    Hit hits[kMaxHits];
    const size_t count = WorldView{world}.allHits({middle + normal * kReachMetres, -normal, 2 * kReachMetres}, hits);
    double nearest = kInfinity;
    for (const Hit& hit : std::span(hits, std::min(count, kMaxHits))) {
      const double away = std::abs(hit.metres - kReachMetres);
      if (away < nearest)
        std::tie(nearest, face.materialIndex) = std::pair(away, static_cast<uint8_t>(hit.triangle->part));
    }
  }
  return result;
}

}  // namespace earshot::rays
