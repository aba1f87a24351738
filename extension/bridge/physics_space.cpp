#include "bridge/physics_space.h"

#include <map>

#include "bridge/marshal.h"
#include "rays/space.h"

namespace earshot::bridge {
namespace {

using rays::Part;
using rays::Ray;
using rays::Touch;
using rays::Vec3;

// Hits are floats along the ray, so a longer one would place them less exactly.
constexpr double kLongestRayMetres = 500;
constexpr size_t kMostColliders = 8192;
// Asking a script what a collider is made of costs as much as thirty rays, so a frame asks again about only a few.
constexpr int kRenewalsPerSpace = 3;
constexpr double kFreshSeconds = 0.25;

// What each shape of each collider is made of, as the hook `describeCollider` last said.
struct Colliders final : Shared {
  struct Known {
    Part part;
    double seconds = 0;
  };
  std::map<std::pair<int64_t, int64_t>, Known> known;
};

struct Words {
  StringName intersectRay{"intersect_ray"}, setFrom{"set_from"}, setTo{"set_to"},
      setHitFromInside{"set_hit_from_inside"};
  Variant position = Variant::ofString("position"), normal = Variant::ofString("normal"),
          colliderId = Variant::ofString("collider_id"), collider = Variant::ofString("collider"),
          shape = Variant::ofString("shape");
};

Variant entryOf(const Variant& dictionary, const Variant& key) {
  Variant entry;
  GDExtensionBool isThere = false;
  godot.variant_get_keyed(&dictionary, &key, &entry, &isThere);
  return isThere ? entry : Variant();
}

Vec3 vectorOf(const Variant& value) { return Vec3::read(value.as<std::array<float, 3>>().data()); }

class PhysicsSpace final : public rays::FaceSpace {
 public:
  PhysicsSpace(ScriptEngine& engine, const Value& options)
      : FaceSpace(engine.handleOf<rays::World>(options["others"])),
        engine_(engine),
        colliders_(engine.handleOf<Colliders>(options["colliders"])),
        state_(toVariant(options["state"])),
        query_(toVariant(options["query"])),
        unitsPerMetre_(options["unitsPerMetre"].number()),
        seconds_(options["seconds"].number()) {
    if (colliders_->known.size() > kMostColliders) colliders_->known.clear();
  }

 private:
  Variant intersect(const Vec3& from, const Vec3& to) const {
    const auto set = [&](const StringName& setter, const Vec3& point) {
      std::array<float, 3> units;
      (point * unitsPerMetre_).write(units.data());
      const Variant value = Variant::from(GDEXTENSION_VARIANT_TYPE_VECTOR3, units.data());
      query_.call(setter, {&value, 1});
    };
    if (!(length(from) + length(to) < 1e9)) return Variant::empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
    set(words_.setFrom, from);
    set(words_.setTo, to);
    return state_.call(words_.intersectRay, {&query_, 1});
  }

  const Part* partOf(const Variant& hit) const {
    const int64_t shape = entryOf(hit, words_.shape).as<int64_t>();
    const auto [entry, isNew] = colliders_->known.try_emplace({entryOf(hit, words_.colliderId).as<int64_t>(), shape});
    Colliders::Known& known = entry->second;
    if (isNew || (seconds_ - known.seconds > kFreshSeconds && renewals_++ < kRenewalsPerSpace)) {
      const Value row = engine_.callHook("describeCollider",
                                         {toScript(entryOf(hit, words_.collider)), toScript(Variant::ofInt(shape))});
      const auto [element, bytes] = row.typedArray();
      if (element != Element::float64 || bytes.size() < layout::Part::stride * sizeof(double))
        throw std::invalid_argument("a collider is described by one row of parts");
      known = {Part::read(reinterpret_cast<const double*>(bytes.data())), seconds_};
    }
    return &known.part;
  }

  Touch firstFace(const Ray& ray) const override {
    if (!(ray.length > 1e-5)) return {};
    const Variant hit = intersect(ray.origin, ray.at(std::min(ray.length, kLongestRayMetres)));
    const Variant position = entryOf(hit, words_.position);
    if (position.type() != GDEXTENSION_VARIANT_TYPE_VECTOR3) return {};
    const Vec3 normal = unit(vectorOf(entryOf(hit, words_.normal)));
    const double metres = dot(vectorOf(position) * (1 / unitsPerMetre_) - ray.origin, ray.direction);
    return {std::max(metres, 0.0), dot(normal, ray.direction) > 0 ? -normal : normal, partOf(hit)};
  }

  // A ray that starts inside a shape meets it at once, with no normal.
  const Part* solidAt(const Vec3& point) const override {
    const auto hitFromInside = [&](GDExtensionBool hits) {
      const Variant value = Variant::from(GDEXTENSION_VARIANT_TYPE_BOOL, &hits);
      query_.call(words_.setHitFromInside, {&value, 1});
    };
    hitFromInside(true);
    const Variant hit = intersect(point, point + Vec3{0, 0.01, 0});
    hitFromInside(false);
    const Variant normal = entryOf(hit, words_.normal);
    return normal.type() == GDEXTENSION_VARIANT_TYPE_VECTOR3 && length(vectorOf(normal)) == 0 ? partOf(hit) : nullptr;
  }

  ScriptEngine& engine_;
  std::shared_ptr<Colliders> colliders_;
  const Words words_;
  mutable Variant state_, query_;
  double unitsPerMetre_, seconds_;
  mutable int renewals_ = 0;
};

}  // namespace

void installPhysicsSpace(ScriptEngine& engine) {
  engine.define("makeColliders", [&engine](auto) { return engine.wrapHandle(std::make_shared<Colliders>()); });
  engine.define("spaceOfPhysics", [&engine](std::span<const Value> arguments) {
    return engine.wrapHandle(std::make_shared<PhysicsSpace>(engine, arguments[0]));
  });
}

}  // namespace earshot::bridge
