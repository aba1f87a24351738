// Whatever answers ray casts: Earshot's own world, or a physics engine. The probe and the sky fan need no more.
#pragma once

#include "propagation/direct/transmission.h"

namespace earshot::rays {

// A physics engine's hits are floats, so rays leave a face from this far off it.
inline constexpr double kTouchLiftMetres = 4e-3;

struct Touch {
  static Touch of(const Hit& hit, const Ray& ray) {
    return hit ? Touch{hit.metres, hit.normalFacing(ray.direction), &hit.part()} : Touch{ray.length, {}, nullptr};
  }

  double metres = 0;
  // Faces the ray.
  Vec3 normal;
  const Part* part = nullptr;

  explicit operator bool() const { return part; }
  Vec3 pointAbove(const Ray& ray) const;
};

// A body of 0 leaves nothing out.
class Space : public Shared {
 public:
  virtual Touch closest(const Ray& ray, int32_t ignoredBody) const = 0;
  virtual Crossing cross(const Vec3& from, const Vec3& to, int32_t ignoredBody) const = 0;
  virtual std::optional<Wall> firstWall(const Ray& ray) const = 0;
  virtual bool isBuried(const Vec3& point, int32_t ignoredBody) const = 0;
};

class WorldSpace final : public Space {
 public:
  explicit WorldSpace(std::shared_ptr<const World> world) : world_(std::move(world)) {}

  bool isEmpty() const { return world_->instances.empty(); }
  Touch closest(const Ray& ray, int32_t ignoredBody) const override;
  Crossing cross(const Vec3& from, const Vec3& to, int32_t ignoredBody) const override;
  std::optional<Wall> firstWall(const Ray& ray) const override;
  bool isBuried(const Vec3& point, int32_t ignoredBody) const override;

 private:
  std::shared_ptr<const World> world_;
};

// Faces that can only be found one at a time, from the front, and a world of further things beside them.
class FaceSpace : public Space {
 public:
  explicit FaceSpace(std::shared_ptr<const World> others) : others_(std::move(others)) {}

  Touch closest(const Ray& ray, int32_t ignoredBody) const final;
  Crossing cross(const Vec3& from, const Vec3& to, int32_t ignoredBody) const final;
  std::optional<Wall> firstWall(const Ray& ray) const final;
  bool isBuried(const Vec3& point, int32_t ignoredBody) const final;

 protected:
  // Whatever it is, even a part that is not enabled. A solid that holds the ray's origin is not met.
  virtual Touch firstFace(const Ray& ray) const = 0;
  // Null in the air.
  virtual const Part* solidAt(const Vec3& point) const = 0;

 private:
  Touch firstSeen(const Ray& ray, int32_t ignoredBody) const;
  void findLayers(const Ray& ray, int32_t ignoredBody, Walls& walls) const;

  WorldSpace others_;
};

}  // namespace earshot::rays
