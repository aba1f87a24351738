#pragma once

#include "geometry/mesh.h"

namespace earshot::rays {

// A copy of `shape` whose faces have the paint of the face of `guides` that lies nearest over or under their middle.
// The guides' paints are counted in a row, and one more is for faces with nothing near. `placed` is in metres.
std::shared_ptr<Shape> paintLike(const Shape& shape, const Transform& placed, std::shared_ptr<const Mesh> guides);

}  // namespace earshot::rays
