// Ray casts against voxel grids.
#include "geometry/ray_cast.h"

namespace earshot::rays {

Hit firstVoxelFace(const Instance& instance, const Ray& ray) {
  const VoxelSnapshot& voxels = *instance.mesh->voxels;
  Hit hit;
  voxels.traverse(instance.pose.applyInverse(ray.origin), instance.pose.applyInverseBasis(ray.direction), ray.length,
                  [&](const CellBoundary& boundary) {
                    const bool enters = boundary.before == kAirPart;
                    if (boundary.axis < 0 || (!enters && boundary.after != kAirPart)) return false;
                    const bool facesUp = (boundary.sign < 0) == enters;
                    hit = {boundary.metres, &instance, &instance.mesh->triangles[2 * boundary.axis + facesUp],
                           enters ? boundary.after : boundary.before,
                           voxels.surfaceOf(boundary.axis, boundary.cell[boundary.axis] + (boundary.sign < 0))};
                    return true;
                  });
  return hit;
}

bool Hit::isOnStep(const Ray& ray) const {
  const VoxelSnapshot* voxels = instance->mesh->voxels.get();
  if (!voxels) return false;
  const auto face = static_cast<int>(triangle - instance->mesh->triangles.data());
  const int axis = face / 2, facesUp = face % 2;
  Cell solid = voxels->cellAt(instance->pose.applyInverse(ray.at(metres)));
  solid[axis] = surface - voxels->surfaceOf(axis, 0) - facesUp;
  return !voxels->isWideFace(solid, axis, facesUp ? 1 : -1);
}

}  // namespace earshot::rays
