// Hits on voxel grids.
#include "geometry/ray_cast.h"

namespace earshot::rays {

Hit firstFaceOfVolume(const Instance& instance, const Ray& ray) {
  const Volume& volume = *instance.mesh->volume;
  Hit hit;
  volume.walk(instance.pose.undo(ray.origin), instance.pose.turnBack(ray.direction), ray.length,
              [&](const Border& border) {
                const bool enters = border.before == Cells::kAir;
                if (border.axis < 0 || (!enters && border.after != Cells::kAir)) return false;
                const bool facesUp = (border.sense < 0) == enters;
                hit = {border.metres, &instance, &instance.mesh->triangles[2 * border.axis + facesUp],
                       enters ? border.after : border.before,
                       volume.surfaceOf(border.axis, border.cell[border.axis] + (border.sense < 0))};
                return true;
              });
  return hit;
}

bool Hit::isOnStep(const Ray& ray) const {
  const Volume* volume = instance->mesh->volume.get();
  if (!volume) return false;
  const auto face = static_cast<int>(triangle - instance->mesh->triangles.data());
  const int axis = face / 2, facesUp = face % 2;
  Cell solid = volume->cellAt(instance->pose.undo(ray.at(metres)));
  solid[axis] = surface - volume->surfaceOf(axis, 0) - facesUp;
  return !volume->isBroad(solid, axis, facesUp ? 1 : -1);
}

}  // namespace earshot::rays
