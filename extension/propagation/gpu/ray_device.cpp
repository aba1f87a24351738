// Converts between the GPU's rows and the kernels' rays and hits.
#include "propagation/gpu/ray_device.h"

#include "propagation/direct/transmission.h"

namespace earshot::rays {

static_assert(sizeof(RayStart) == 4 * layout::GpuStart::stride && sizeof(GpuSegment) == 4 * layout::GpuSegment::stride);
static_assert(offsetof(GpuSegment, heights) == 4 * layout::GpuSegment::heights);

Hit GpuSegment::hitIn(const World& world) const {
  // Chosen by hand. Less may leave the hit behind its face; more skips thin gaps.
  constexpr double kShortMetres = 1e-3;
  if (!has(layout::GpuSegment::hasHit)) return {kFarMetres};
  if (instance >= world.instances.size() || triangle >= world.instances[instance].mesh->trianglesByRank().size())
    throw std::runtime_error("the device returned nonsense");
  const Mesh& mesh = *world.instances[instance].mesh;
  const Triangle& hitTriangle = mesh.triangles[mesh.trianglesByRank()[triangle]];
  return {metres - std::min<double>(kShortMetres, metres / 2), &world.instances[instance], &hitTriangle,
          hitTriangle.part, hitTriangle.surface};
}

void GpuJob::add(const Vec3& offset, const Vec3& direction, int lastOrder, int slots) {
  RayStart& start = starts.emplace_back(RayStart{{}, static_cast<uint32_t>(lastOrder), {}, slotCount});
  offset.write(start.origin);
  direction.write(start.direction);
  slotCount += slots;
}

bool suitsDevice(const World& world, const Vec3& listener) {
  return !world.instances.empty() && world.voxelInstances.empty() && !isBuried(world, listener);
}

}  // namespace earshot::rays
