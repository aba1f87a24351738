// Builds and edits random levels through the kernels.
#include "stress/levels.h"

#include <algorithm>
#include <cmath>

#include "layouts.h"

namespace earshot::stress {
namespace {

constexpr int kStaticPieces = 2;
constexpr int kMovingPieces = 3;
constexpr double kIdentity[] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};

Handle makeCube() {
  std::vector<float> corners;
  for (int bit = 0; bit < 24; ++bit) corners.push_back(bit / 3 >> bit % 3 & 1 ? 1 : -1);
  return callKernel("makeHullShape", {corners}).handle;
}

template <typename T>
Handle lend(std::vector<T> values, Element element) {
  struct Owner final : Buffer {
    std::vector<T> values;
  };
  auto owner = std::make_shared<Owner>();
  owner->values = std::move(values);
  owner->element = element;
  owner->data = owner->values.data();
  owner->count = owner->values.size();
  return owner;
}

}  // namespace

Level::Level(Random& random, bool isBroken) : random_(random), isBroken_(isBroken) {
  Doubles slabs;
  for (int side = 0; side < 6; ++side) {
    Doubles slab(layout::Transform::stride);
    for (int axis = 0; axis < 3; ++axis) slab[4 * axis] = axis == side / 2 ? 0.1 : kRoomHalfMetres;
    slab[9 + side / 2] = side % 2 ? kRoomHalfMetres : -kRoomHalfMetres;
    slabs.insert(slabs.end(), slab.begin(), slab.end());
  }
  pieces_ = {makePiece(nextId_++, Handles(6, makeCube()), slabs), makeClutter(nextId_++, 14)};
  for (int i = 0; i < kMovingPieces; ++i) pieces_.push_back(makeClutter(nextId_++, 1));
}

std::vector<float> Level::randomPoints(int count) {
  std::vector<float> values(3 * count);
  // On a lattice, many points coincide or lie in one line or plane.
  const bool isOnLattice = isBroken_ && random_.oneIn(2);
  for (float& value : values) value = isOnLattice ? random_.below(3) - 1 : random_.between(-1, 1);
  if (isBroken_ && random_.oneIn(2)) random_.corrupt(values, 15);
  return values;
}

Handle Level::makeShape() {
  const int kind = random_.below(6);
  std::vector<float> points = randomPoints(random_.below(40));
  if (kind == 0) return callKernel("makeHullShape", {points}).handle;
  if (kind == 1) return callKernel("makeHeightShape", {points, 1.0 + random_.below(8)}).handle;
  if (kind == 2) return callKernel("makeTriangleShape", {points}).handle;
  if (kind > 3) return makeCube();
  std::vector<int32_t> indices(random_.below(60));
  for (int32_t& index : indices) index = random_.below(points.size() / 3 + 2) - 1;
  const Handles vertices(2, lend(points, Element::float32));
  return callKernel("makeSurfacesShape", {vertices, Handles{lend(indices, Element::int32)}}).handle;
}

void Level::addTransform(Doubles& transforms, bool isRigid) {
  const double radians = random_.oneIn(2) ? 0 : random_.between(0, 7);
  Doubles rows = {std::cos(radians), 0, -std::sin(radians), 0, 1, 0, std::sin(radians), 0, std::cos(radians), 0, 0, 0};
  for (int axis = 0; axis < 3; ++axis) {
    const double scale = isRigid ? 1 : random_.between(-2, 2);
    for (int i = 0; i < 3; ++i) rows[3 * axis + i] *= scale;
    rows[9 + axis] = random_.between(-4, 4);
  }
  if (isBroken_) random_.corrupt(std::span(rows).subspan(isRigid ? 9 : 0), 30);
  transforms.insert(transforms.end(), rows.begin(), rows.end());
}

Handle Level::makeClutter(int id, int shapeCount) {
  Handles shapes;
  Doubles transforms;
  for (int i = 0; i < shapeCount; ++i) {
    shapes.push_back(makeShape());
    addTransform(transforms, false);
    Doubles bounds(6);
    callKernel("growBounds", {shapes.back(), std::span(transforms).last(layout::Transform::stride), bounds});
  }
  const Handle visualMesh = callKernel("buildMesh", {shapes, transforms}).handle;
  shapes[0] = callKernel("transferMaterials", {shapes[0], transforms, visualMesh}).handle;
  return makePiece(id, shapes, transforms);
}

Handle Level::makePiece(int id, const Handles& shapes, Doubles transforms) {
  namespace Part = layout::Part;
  Doubles parts;
  for (size_t body = 0; body < shapes.size(); ++body) {
    for (double materials = callKernel("materialCount", {shapes[body]}).number; materials > 0; --materials) {
      Doubles part(Part::stride);
      for (double& value : part) value = isBroken_ && random_.oneIn(4) ? random_.below(2) : random_.between(0.1, 0.9);
      for (int band = 0; band < 3; ++band) part[Part::massPerMetre + band] *= random_.oneIn(4) ? 1e15 : 100;
      part[Part::body] = 1 + body;
      parts.insert(parts.end(), part.begin(), part.end());
    }
  }
  const Handle mesh = callKernel("buildMesh", {shapes, transforms}).handle;
  return callKernel("makePiece", {mesh, parts, 1.0 * id}).handle;
}

Handle Level::edit() {
  if (random_.oneIn(3)) pieces_[kStaticPieces - 1] = makeClutter(nextId_++, 14);
  Doubles poses;
  for (int i = 0; i < std::ssize(pieces_); ++i) {
    if (i < kStaticPieces) {
      poses.insert(poses.end(), std::begin(kIdentity), std::end(kIdentity));
    } else {
      addTransform(poses, true);
    }
    poses.push_back(i >= kStaticPieces);
  }
  lastWorld_ = {callKernel("makeWorld", {pieces_, poses, lastWorld_}).handle};
  return lastWorld_[0];
}

}  // namespace earshot::stress
