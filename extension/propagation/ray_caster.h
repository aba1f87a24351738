// Whatever answers ray casts: Earshot's own world, or a physics engine. The probe and the sky fan need no more.
#pragma once

#include "propagation/direct/transmission.h"

namespace earshot::rays {

// A physics engine's hits are floats, so rays leave a face from this far off it. Chosen by hand. Less lets a ray hit
// the face that it left; more skips thin gaps.
inline constexpr double kSurfaceOffsetMetres = 4e-3;

// A hit, with no more in it than a physics engine can tell.
struct SurfaceHit {
  static SurfaceHit of(const Hit& hit, const Ray& ray) {
    return hit ? SurfaceHit{hit.metres, hit.normalFacing(ray.direction), &hit.part()}
               : SurfaceHit{ray.length, {}, nullptr};
  }

  double metres = 0;
  // Faces the ray.
  Vec3 normal;
  const Part* part = nullptr;

  explicit operator bool() const { return part; }
  Vec3 pointAbove(const Ray& ray) const;
};

// An `ignoredBody` of 0 leaves nothing out.
class RayCaster : public Shared {
 public:
  virtual SurfaceHit closest(const Ray& ray, int32_t ignoredBody) const = 0;
  virtual Transmission transmission(const Vec3& from, const Vec3& to, int32_t ignoredBody) const = 0;
  virtual std::optional<Wall> firstWall(const Ray& ray) const = 0;
  virtual bool isBuried(const Vec3& point, int32_t ignoredBody) const = 0;
};

class WorldRayCaster final : public RayCaster {
 public:
  explicit WorldRayCaster(std::shared_ptr<const World> world) : world_(std::move(world)) {}

  bool isEmpty() const { return world_->instances.empty(); }
  SurfaceHit closest(const Ray& ray, int32_t ignoredBody) const override;
  Transmission transmission(const Vec3& from, const Vec3& to, int32_t ignoredBody) const override;
  std::optional<Wall> firstWall(const Ray& ray) const override;
  bool isBuried(const Vec3& point, int32_t ignoredBody) const override;

 private:
  std::shared_ptr<const World> world_;
};

// For a physics engine, which finds faces one at a time and only from the front. `others` holds the geometry that it
// lacks.
class FrontFaceRayCaster : public RayCaster {
 public:
  explicit FrontFaceRayCaster(std::shared_ptr<const World> others) : others_(std::move(others)) {}

  SurfaceHit closest(const Ray& ray, int32_t ignoredBody) const final;
  Transmission transmission(const Vec3& from, const Vec3& to, int32_t ignoredBody) const final;
  std::optional<Wall> firstWall(const Ray& ray) const final;
  bool isBuried(const Vec3& point, int32_t ignoredBody) const final;

 protected:
  // Whatever it is, even a part that is not enabled. A solid that holds the ray's origin is not met.
  virtual SurfaceHit firstFace(const Ray& ray) const = 0;
  // Null in the air.
  virtual const Part* solidAt(const Vec3& point) const = 0;

 private:
  SurfaceHit firstSeen(const Ray& ray, int32_t ignoredBody) const;
  void findLayers(const Ray& ray, int32_t ignoredBody, Walls& walls) const;

  WorldRayCaster others_;
};

}  // namespace earshot::rays
