// Packs meshes, parts and jobs into the scene buffer, in quads of four words.
#include "propagation/gpu/scene_buffer.h"

#include <bit>
#include <unordered_set>

namespace earshot::rays {
namespace {

using Bytes = std::vector<uint8_t>;
constexpr size_t kQuadBytes = SceneBuffer::kQuadBytes;
// Every Vulkan device has storage buffers of 128 MB, and desktop ones of 1 GB or more.
constexpr size_t kMaxBytes = size_t{1} << 30;

static_assert(sizeof(BvhNode) == 4 * layout::GpuTree::nodeStride);
static_assert(sizeof(TrianglePacket) == 4 * layout::GpuTree::packetStride);

template <typename T>
uint32_t quadsOf(const std::vector<T>& items, size_t itemBytes = sizeof(T)) {
  return static_cast<uint32_t>((items.size() * itemBytes + kQuadBytes - 1) / kQuadBytes);
}

// Returns the quad at which they start.
template <typename T>
uint32_t append(Bytes& bytes, const std::vector<T>& items) {
  const size_t start = bytes.size();
  const auto* first = reinterpret_cast<const uint8_t*>(items.data());
  bytes.insert(bytes.end(), first, first + items.size() * sizeof(T));
  bytes.resize(start + quadsOf(items) * kQuadBytes);
  return static_cast<uint32_t>(start / kQuadBytes);
}

uint32_t bitsOf(double value) { return std::bit_cast<uint32_t>(static_cast<float>(value)); }

void writeTriple(uint32_t* words, const Vec3& values) {
  for (int index = 0; index < 3; ++index) words[index] = bitsOf(values[index]);
}

void writeOctaves(uint32_t* words, const Octaves& values) {
  for (int octave = 0; octave < kOctaveCount; ++octave) words[octave] = bitsOf(values[octave]);
}

size_t quadsOf(const Mesh& mesh) {
  return quadsOf(mesh.bvh.nodes) + quadsOf(mesh.packets) + quadsOf(mesh.trianglesByRank());
}
size_t quadsOf(const Piece& piece) { return quadsOf(piece.parts, 4 * layout::GpuPart::stride); }

Bytes packMesh(const Mesh& mesh) {
  std::vector<int32_t> parts;
  for (const int32_t index : mesh.trianglesByRank()) parts.push_back(mesh.triangles[index].part);
  Bytes bytes;
  append(bytes, mesh.bvh.nodes);
  append(bytes, mesh.packets);
  append(bytes, parts);
  return bytes;
}

Bytes packParts(const Piece& piece) {
  namespace At = layout::GpuPart;
  std::vector<std::array<uint32_t, At::stride>> rows;
  for (const Part& part : piece.parts) {
    auto& row = rows.emplace_back();
    writeOctaves(&row[At::reflectance], part.reflectanceOctaves);
    writeOctaves(&row[At::scattering], part.scatteringOctaves);
    row[At::midScattering] = bitsOf(part.scattering.mid);
    row[At::enabled] = part.enabled;
  }
  Bytes bytes;
  append(bytes, rows);
  return bytes;
}

using InstanceRow = std::array<uint32_t, layout::GpuInstance::stride>;

Bytes packJob(const World& world, const GpuJob& job, const std::vector<InstanceRow>& instances) {
  namespace At = layout::GpuJob;
  std::array<uint32_t, At::size> head{};
  Bytes bytes(sizeof head);
  head[At::rayCount] = static_cast<uint32_t>(job.starts.size());
  head[At::seed] = job.seed;
  head[At::spareSegments] = job.spareSegments;
  head[At::slotCount] = job.slotCount;
  head[At::starts] = append(bytes, job.starts);
  head[At::window] = job.window.empty() ? 0 : append(bytes, job.window);
  head[At::spareRays] = job.spareRays;
  head[At::instances] = append(bytes, instances);
  head[At::treeNodes] = append(bytes, world.bvh.nodes);
  head[At::treeItems] = append(bytes, world.bvh.items);
  writeTriple(&head[At::treeShift], job.listener - world.origin);
  writeOctaves(&head[At::airPerMetre], job.airPerMetre);
  head[At::maxPathMetres] = bitsOf(job.maxPathMetres);
  head[At::energyFloor] = bitsOf(job.energyFloor);
  std::copy_n(reinterpret_cast<const uint8_t*>(head.data()), sizeof head, bytes.begin());
  return bytes;
}

}  // namespace

bool SceneBuffer::isResident(const void* owner) const {
  const auto found = residents_.find(owner);
  return found != residents_.end() && !found->second.owner.expired();
}

size_t SceneBuffer::missingQuads(const World& world) const {
  std::unordered_set<const Mesh*> counted;
  size_t quads = 0;
  for (const Instance& instance : world.instances) {
    if (!isResident(instance.mesh) && counted.insert(instance.mesh).second) quads += quadsOf(*instance.mesh);
    if (!isResident(instance.piece.get())) quads += quadsOf(*instance.piece);
  }
  return quads;
}

template <typename Pack>
uint32_t SceneBuffer::place(const std::shared_ptr<const void>& owner, std::vector<Upload>& uploads, const Pack& pack) {
  if (!isResident(owner.get())) {
    residents_[owner.get()] = {owner, static_cast<uint32_t>(usedQuads_)};
    uploads.push_back({usedQuads_ * kQuadBytes, pack()});
    usedQuads_ += uploads.back().bytes.size() / kQuadBytes;
  }
  return residents_[owner.get()].quad;
}

std::vector<SceneBuffer::Upload> SceneBuffer::update(const World& world, const GpuJob& job) {
  namespace At = layout::GpuInstance;
  std::vector<InstanceRow> rows(world.instances.size());
  const size_t jobQuads = layout::GpuJob::size / 4 + quadsOf(job.starts) + quadsOf(job.window) + quadsOf(rows) +
                          quadsOf(world.bvh.nodes) + quadsOf(world.bvh.items);
  // What has left the world stays until the buffer is full.
  if (jobQuads > jobQuads_ || usedQuads_ + missingQuads(world) > capacityQuads_) {
    residents_.clear();
    usedQuads_ = jobQuads_ = std::max(jobQuads_, 2 * jobQuads);
    const size_t needed = usedQuads_ + missingQuads(world);
    if (needed * kQuadBytes > kMaxBytes) throw std::length_error("the level is too large for the device");
    capacityQuads_ = std::max(capacityQuads_, std::min(needed + needed / 2, kMaxBytes / kQuadBytes));
  }

  std::vector<Upload> uploads;
  for (size_t index = 0; index < rows.size(); ++index) {
    const Instance& instance = world.instances[index];
    const Mesh& mesh = *instance.mesh;
    InstanceRow& row = rows[index];
    const Vec3 origin = instance.pose.origin - job.listener,
               axes[] = {instance.pose.x, instance.pose.y, instance.pose.z};
    for (int axis = 0; axis < 3; ++axis) {
      writeTriple(&row[At::axes + 4 * axis], axes[axis]);
      row[At::axes + 4 * axis + 3] = bitsOf(origin[axis]);
    }
    sentMeshes_ += !isResident(&mesh);
    row[At::nodes] = place(instance.piece->mesh, uploads, [&] { return packMesh(mesh); });
    row[At::packets] = row[At::nodes] + quadsOf(mesh.bvh.nodes);
    row[At::partOfTriangle] = row[At::packets] + quadsOf(mesh.packets);
    row[At::parts] = place(instance.piece, uploads, [&] { return packParts(*instance.piece); });
  }
  uploads.push_back({0, packJob(world, job, rows)});
  return uploads;
}

}  // namespace earshot::rays
