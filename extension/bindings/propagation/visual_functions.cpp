// Unpacks the arguments of the kernels of visuals.
#include "bindings/propagation/visual_functions.h"

#include "bindings/propagation/arguments.h"
#include "geometry/visuals/visual_index.h"

namespace earshot::rays {
namespace {

Box boxAt(ScriptCall& call, int index) {
  const double* values = call.doubles(index, 6).data();
  Box box;
  box.grow(Vec3::read(values), 0);
  box.grow(Vec3::read(values + 3), 0);
  return box;
}

size_t countAt(ScriptCall& call, int index) { return static_cast<size_t>(std::max(call.integer(index), 0)); }

void makeMesh(ScriptCall& call, VisualMesh::Form form) {
  auto mesh = std::make_shared<VisualMesh>();
  mesh->bounds = boxAt(call, 0);
  mesh->form = form;
  call.returnHandle(std::move(mesh));
}

void makeSurface(ScriptCall& call) {
  const auto vertices = call.handle<Buffer>(0), indices = call.handle<Buffer>(2);
  call.returnHandle(std::make_shared<VisualSurface>(StoredSurface{.vertices = vertices->as<uint8_t>(Element::bytes),
                                                                  .indices = indices->as<uint8_t>(Element::bytes),
                                                                  .vertexCount = countAt(call, 1),
                                                                  .indexCount = countAt(call, 3),
                                                                  .isStrip = call.number(4) != 0,
                                                                  .isCompressed = call.number(5) != 0,
                                                                  .bounds = boxAt(call, 6)}));
}

void setSurfaces(ScriptCall& call) {
  const auto mesh = call.handle<VisualMesh>(0);
  mesh->surfaces = call.handles<VisualSurface>(1);
  mesh->form = VisualMesh::Form::surfaces;
}

void makeCopies(ScriptCall& call, std::span<const float> rows) {
  call.returnHandle(std::make_shared<VisualCopies>(rows, countAt(call, 1), boxAt(call, 2)));
}

void addVisual(ScriptCall& call) {
  const auto copies = call.handles<VisualCopies>(3);
  call.handle<VisualIndex>(0)->addVisual(call.integer(1), call.handle<VisualMesh>(2),
                                         copies.empty() ? nullptr : copies[0], transformAt(call, 4));
}

void sampleCollider(ScriptCall& call) {
  call.returnHandle(std::make_shared<ColliderSamples>(*call.handle<Shape>(0), transformAt(call, 1)));
}

void measureCollider(ScriptCall& call) {
  const auto answer = call.handle<VisualIndex>(0)->measure(call.integer(1), *call.handle<ColliderSamples>(2));
  call.returnNumber(answer.unreadVisual != 0 ? -answer.unreadVisual : answer.hasMesh);
}

constexpr ScriptFunction kFunctions[] = {
    {"makeUnreadVisualMesh", [](ScriptCall& call) { makeMesh(call, VisualMesh::Form::unread); }},
    {"makeVisualBox", [](ScriptCall& call) { makeMesh(call, VisualMesh::Form::hollowBox); }},
    {"makeVisualSurface", makeSurface},
    {"setVisualSurfaces", setSurfaces},
    {"fillVisualBounds", [](ScriptCall& call) { call.handle<VisualMesh>(0)->form = VisualMesh::Form::solidBox; }},
    {"makeVisualCopies", [](ScriptCall& call) { makeCopies(call, call.floats(0)); }},
    {"makeVisualCopiesOfBuffer",
     [](ScriptCall& call) { makeCopies(call, call.handle<Buffer>(0)->as<float>(Element::float32)); }},
    {"makeVisualIndex",
     [](ScriptCall& call) { call.returnHandle(std::make_shared<VisualIndex>(call.number(0), call.number(1))); }},
    {"addVisual", addVisual},
    {"removeVisual", [](ScriptCall& call) { call.handle<VisualIndex>(0)->removeVisual(call.integer(1)); }},
    {"sampleCollider", sampleCollider},
    {"isUpright", [](ScriptCall& call) { call.returnNumber(call.handle<ColliderSamples>(0)->isUpright()); }},
    {"measureCollider", measureCollider},
    {"forgetCollider", [](ScriptCall& call) { call.handle<VisualIndex>(0)->forgetCollider(call.integer(1)); }},
    {"takeOutdatedCollider", [](ScriptCall& call) { call.returnNumber(call.handle<VisualIndex>(0)->takeOutdated()); }},
};

}  // namespace

std::span<const ScriptFunction> visualFunctions() { return kFunctions; }

}  // namespace earshot::rays
