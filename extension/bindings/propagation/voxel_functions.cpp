// Unpacks the arguments of the voxel kernels.
#include "bindings/propagation/voxel_functions.h"

#include "bindings/propagation/arguments.h"
#include "propagation/diffraction/edges/voxel_edges.h"

namespace earshot::rays {
namespace {

Cell cellAt(std::span<const int32_t> values) { return {values[0], values[1], values[2]}; }

CellBox boxAt(ScriptCall& call, int index) {
  const std::span<const int32_t> values = call.ints(index, 6);
  return {cellAt(values), cellAt(values.subspan(3))};
}

template <typename Value>
void write(ScriptCall& call, std::span<const Value> values) {
  call.returnNumber(static_cast<double>(call.handle<VoxelGrid>(0)->write(boxAt(call, 1), values)));
}

// As Godot's Color.to_rgba32. A colour with no alpha is air.
void writeColours(ScriptCall& call) {
  const std::span<const float> channels = call.floats(2);
  std::vector<int32_t> values(channels.size() / 4);
  for (size_t index = 0; index < values.size(); ++index) {
    uint32_t packed = 0;
    for (const float channel : channels.subspan(4 * index, 4))
      packed = packed << 8 | static_cast<uint32_t>(channel > 0 ? std::min(channel, 1.f) * 255 + 0.5f : 0);
    values[index] = packed & 255 ? static_cast<int32_t>(packed) : 0;
  }
  write<int32_t>(call, values);
}

void fill(ScriptCall& call) {
  call.returnNumber(static_cast<double>(call.handle<VoxelGrid>(0)->fill(boxAt(call, 1), call.integer(2))));
}

void fillBall(ScriptCall& call) {
  const size_t changed = call.handle<VoxelGrid>(0)->fillBall(boxAt(call, 1), transformAt(call, 2), call.integer(3));
  call.returnNumber(static_cast<double>(changed));
}

void buildMesh(ScriptCall& call) {
  call.returnHandle(std::make_shared<Mesh>(
      std::make_shared<VoxelSnapshot>(call.handle<VoxelGrid>(0)->cells(), transformAt(call, 1))));
}

size_t findAllEdges(const Mesh& mesh) {
  size_t count = mesh.edges.size();
  for (size_t chunkIndex = 0; mesh.voxels && chunkIndex < mesh.voxels->cells().chunks.size(); ++chunkIndex)
    count += edgesOfChunk(*mesh.voxels, chunkIndex).size();
  return count;
}

void prepareEdges(ScriptCall& call) {
  findAllEdges(*call.handle<Mesh>(0));
  call.returnHandle(call.handle<Mesh>(0));
}

constexpr ScriptFunction kFunctions[] = {
    {"makeVoxelGrid",
     [](ScriptCall& call) { call.returnHandle(std::make_shared<VoxelGrid>(cellAt(call.ints(0, 3)))); }},
    {"setVoxelTable", [](ScriptCall& call) { call.handle<VoxelGrid>(0)->setTable(call.ints(1), call.integer(2)); }},
    {"voxelAt",
     [](ScriptCall& call) { call.returnNumber(call.handle<VoxelGrid>(0)->valueAt(cellAt(call.ints(1, 3)))); }},
    {"fillVoxels", fill},
    {"fillVoxelBall", fillBall},
    {"writeVoxelBytes", [](ScriptCall& call) { write<uint8_t>(call, call.bytes(2)); }},
    {"writeVoxelInts", [](ScriptCall& call) { write<int32_t>(call, call.ints(2)); }},
    {"writeVoxelColours", writeColours},
    {"replacedChunks",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<VoxelGrid>(0)->replacedChunks())); }},
    {"buildVoxelMesh", buildMesh},
    {"prepareEdges", prepareEdges},
    {"edgeCount",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(findAllEdges(*call.handle<Mesh>(0)))); }},
};

}  // namespace

std::span<const ScriptFunction> voxelFunctions() { return kFunctions; }

}  // namespace earshot::rays
