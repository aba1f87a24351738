// Casts rays in Godot's physics, and caches the material of each collider that they hit.
#include "godot/scene/physics_ray_caster.h"

#include <unordered_map>

#include "godot/scene/node_places.h"
#include "godot/scene/physics_rays.h"
#include "godot/values/marshal.h"
#include "propagation/ray_caster.h"

namespace earshot::bridge {
namespace {

using rays::Part;
using rays::Ray;
using rays::SurfaceHit;
using rays::Vec3;

// Hits are floats along the ray, so a longer one would place them less exactly. Chosen by hand. Less overlooks far
// walls.
constexpr double kLongestRayMetres = 500;
// Rays further out are taken for bad data, and hit nothing.
constexpr double kFarthestMetres = 5e8;
// The cache is emptied once it has more entries. Chosen by hand. More takes memory; less asks the script more often.
constexpr size_t kMaxColliders = 8192;
// Asking a script what a collider is made of costs as much as thirty rays, so a frame asks again about only this many,
// and only those whose answer is older than the next constant. Both were chosen by hand. They trade time in the frame
// against how soon a changed material is heard.
constexpr int kRenewalsPerFrame = 3;
constexpr double kFreshSeconds = 0.25;

// What each shape of each collider is made of, as the hook `describeCollider` last said.
struct ColliderCache final : Shared {
  struct Known {
    Part part;
    double seconds = 0;
  };
  // A body's RID, and one of its shapes.
  using Key = std::pair<uint64_t, int64_t>;
  struct Hash {
    size_t operator()(const Key& key) const noexcept { return key.first + 8191 * key.second; }
  };
  std::unordered_map<Key, Known, Hash> known;
};

class PhysicsRayCaster final : public rays::FrontFaceRayCaster {
 public:
  PhysicsRayCaster(ScriptEngine& engine, const Value& options)
      : FrontFaceRayCaster(engine.handleOf<rays::World>(options["others"])),
        engine_(engine),
        colliders_(engine.handleOf<ColliderCache>(options["colliders"])),
        rays_(toVariant(options["state"]), toVariant(options["query"]), toVariant(options["rayCast"])),
        unitsPerMetre_(options["unitsPerMetre"].number()),
        seconds_(options["seconds"].number()) {
    if (colliders_->known.size() > kMaxColliders) colliders_->known.clear();
  }

 private:
  std::optional<PhysicsHit> cast(const Vec3& from, const Vec3& offset, bool hitsFromInside) const {
    if (!(dot(from, from) + dot(offset, offset) < kFarthestMetres * kFarthestMetres)) return std::nullopt;
    Point start, reach;
    (from * unitsPerMetre_ - levelOffset()).write(start.data());
    (offset * unitsPerMetre_).write(reach.data());
    return rays_.cast(start, reach, hitsFromInside);
  }

  // For the last hit only.
  const Part* partOf(const PhysicsHit& hit) const {
    const auto [entry, isNew] = colliders_->known.try_emplace({hit.bodyRid, hit.shape});
    ColliderCache::Known& known = entry->second;
    if (isNew || (seconds_ - known.seconds > kFreshSeconds && renewals_++ < kRenewalsPerFrame)) {
      const Variant body = Variant::from(GDEXTENSION_VARIANT_TYPE_RID, &hit.bodyRid);
      const Value row = engine_.callHook(
          "describeCollider", {toScript(rays_.collider()), toScript(Variant::ofInt(hit.shape)), toScript(body)});
      const auto [element, bytes] = row.typedArray();
      if (element != Element::float64 || bytes.size() < layout::Part::stride * sizeof(double))
        throw std::invalid_argument("a collider is described by one row of parts");
      known = {Part::read(reinterpret_cast<const double*>(bytes.data())), seconds_};
    }
    return &known.part;
  }

  SurfaceHit firstFace(const Ray& ray) const override {
    if (!(ray.length > 1e-5)) return {};
    const auto hit = cast(ray.origin, ray.direction * std::min(ray.length, kLongestRayMetres), false);
    if (!hit) return {};
    const Vec3 normal = normalized(Vec3::read(hit->normal.data()));
    const Vec3 point = (Vec3::read(hit->position.data()) + levelOffset()) * (1 / unitsPerMetre_);
    const double metres = dot(point - ray.origin, ray.direction);
    return {std::max(metres, 0.0), dot(normal, ray.direction) > 0 ? -normal : normal, partOf(*hit)};
  }

  const Part* solidAt(const Vec3& point) const override {
    const auto hit = cast(point, {0, 0.01, 0}, true);
    return hit && hit->normal == Point{} ? partOf(*hit) : nullptr;
  }

  ScriptEngine& engine_;
  std::shared_ptr<ColliderCache> colliders_;
  mutable PhysicsRays rays_;
  double unitsPerMetre_, seconds_;
  mutable int renewals_ = 0;
};

}  // namespace

void installPhysicsRayCaster(ScriptEngine& engine) {
  engine.define("makeColliderCache", [&engine](auto) { return engine.wrapHandle(std::make_shared<ColliderCache>()); });
  engine.define("rayCasterOfPhysics", [&engine](std::span<const Value> arguments) {
    return engine.wrapHandle(std::make_shared<PhysicsRayCaster>(engine, arguments[0]));
  });
}

}  // namespace earshot::bridge
