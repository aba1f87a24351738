// Gives a collider's faces the materials of the visual meshes beside them.
#pragma once

#include "geometry/mesh.h"

namespace earshot::rays {

// A copy of `shape` in which each face has the material index of the nearest face of `visualMesh`, straight over or
// under its middle. Its materials are numbered in one sequence, and one more index is for faces with nothing near.
// `placed` is in metres.
std::shared_ptr<Shape> transferMaterials(const Shape& shape, const Transform& placed,
                                         std::shared_ptr<const Mesh> visualMesh);

}  // namespace earshot::rays
