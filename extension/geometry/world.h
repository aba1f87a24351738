// The geometry at one moment: posed pieces under a small BVH. Any thread may read it.
#pragma once

#include <map>

#include "geometry/exposed_edges.h"
#include "geometry/mesh.h"
#include "geometry/octaves.h"

namespace earshot::rays {

// One material of one placed shape.
struct Part {
  static constexpr double kSerialsPerPiece = 0x1p22;

  // From a layout::Part.
  static Part read(const double* row);

  // A body of 0 leaves nothing out.
  bool isSeenWithout(int32_t ignoredBody) const { return enabled && (ignoredBody == 0 || body != ignoredBody); }

  bool enabled = true;
  int32_t body = 0;
  Bands reflectance, scattering, massPerMetre;
  float sheetMetres = 0;
  Octaves reflectanceOctaves, scatteringOctaves;
  // Identifies it among all the parts of a world. The parts of a piece have consecutive serials.
  double serial = 0;
};

// A mesh and what its parts are made of. Changing a material or removing a part makes a new piece of the same mesh.
struct Piece final : Shared {
  std::shared_ptr<const Mesh> mesh;
  std::vector<Part> parts;
  // Stays the same for as long as the mesh does.
  int32_t id = 0;
};

struct Instance {
  std::shared_ptr<const Piece> piece;
  const Mesh* mesh = nullptr;
  // Rigid, from the mesh's own coordinates.
  Transform pose;
  bool moving = false;
};

struct World final : Shared {
  // The cache of exposed edges is shared with `previous` if only moving pieces differ.
  World(std::vector<Instance> posed, const World* previous);

  // The same with `posed` put in, in the place of any with their ids. It drops `droppedIds`, and all other voxel grids.
  std::shared_ptr<World> edited(std::vector<Instance> posed, std::vector<int32_t> droppedIds) const;

  // Null for a piece that has gone.
  const Instance* find(int32_t pieceId) const;
  // Null with nothing static.
  const Instance* firstStatic() const;

  // In order of piece id.
  std::vector<Instance> instances;
  // Those that are voxel grids.
  std::vector<const Instance*> voxelInstances;
  // Relative to `origin`, with one instance a leaf.
  Bvh bvh;
  Vec3 origin;
  std::shared_ptr<ExposedEdges> exposedEdges;

 private:
  // Instances with a tree of their own, which the next world takes over if they are the same.
  struct Group {
    std::vector<int32_t> members;
    std::shared_ptr<const Bvh> tree;
  };

  void buildInGroups(const World* previous);

  // Empty in a small world.
  std::map<int32_t, Group> groups_;
};

}  // namespace earshot::rays
