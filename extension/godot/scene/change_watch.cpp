// Calls getters, and compares hashes of their answers with the last ones.
#include "godot/scene/change_watch.h"

#include <chrono>
#include <cmath>
#include <map>

#include "godot/scene/node_places.h"
#include "godot/values/marshal.h"
#include "godot/values/objects.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

// FNV-1a's offset basis. A small seed would cancel against a first answer of true, which then reads as a freed object.
constexpr uint64_t kHashSeed = 0xcbf29ce484222325;

// A getter and its arguments.
struct Getter {
  StringName method;
  std::vector<Variant> arguments;
};

struct GetterList final : Shared {
  std::vector<Getter> list;
};

// It holds no reference to its object. An object that has been freed counts as changed.
struct WatchedObject {
  GDObjectInstanceID id;
  std::shared_ptr<const GetterList> getters;

  uint64_t hashOfAnswers() const {
    const GDExtensionObjectPtr pointer = godot.object_get_instance_from_id(id);
    if (!pointer) return 0;
    Variant object = Variant::ofObject(pointer);
    uint64_t hash = kHashSeed;
    for (const Getter& getter : getters->list) {
      const Variant answer = object.call(getter.method, getter.arguments);
      hash = mixed(hash, godot.variant_hash(&answer));
    }
    return hash;
  }

  static uint64_t mixed(uint64_t hash, uint64_t value) { return (hash ^ value) * 0x100000001b3; }
};

class ChangeWatch final : public Shared {
 public:
  void set(int key, std::vector<WatchedObject> objects, GDObjectInstanceID placed) {
    if (objects.empty() && !placed) {
      entries_.erase(key);
      return;
    }
    const uint64_t hash = hashOf(objects);
    entries_[key] = {std::move(objects), hash, placed};
    takeMove(entries_[key]);
  }

  bool differs(int key) const {
    const auto entry = entries_.find(key);
    return entry != entries_.end() &&
           (hashOf(entry->second.objects) != entry->second.hash || newPlaceOf(entry->second));
  }

  // Polls a share of the entries, going on from where the last call ended. Past `limitMs` it polls no more.
  std::vector<int32_t> poll(double share, double limitMs) {
    using Clock = std::chrono::steady_clock;
    const auto began = Clock::now();
    std::vector<int32_t> changed;
    entriesDue_ = std::min(entriesDue_ + share * entries_.size(), static_cast<double>(entries_.size()));
    for (auto entry = entries_.upper_bound(lastKey_); entriesDue_ >= 1; --entriesDue_, ++entry) {
      if (entry == entries_.end()) entry = entries_.begin();
      lastKey_ = entry->first;
      const uint64_t hash = hashOf(entry->second.objects);
      const bool hasMoved = takeMove(entry->second);
      if (std::exchange(entry->second.hash, hash) != hash || hasMoved) changed.push_back(lastKey_);
      if (std::isfinite(limitMs) && std::chrono::duration<double, std::milli>(Clock::now() - began).count() > limitMs)
        entriesDue_ = 1;
    }
    return changed;
  }

 private:
  struct Entry {
    std::vector<WatchedObject> objects;
    uint64_t hash = 0;
    // A Node3D whose place in the level is watched too, or zero.
    GDObjectInstanceID placed = 0;
    rays::Transform place{};
  };

  static std::optional<rays::Transform> newPlaceOf(const Entry& entry) {
    const auto place = entry.placed ? placeOf(godot.object_get_instance_from_id(entry.placed)) : std::nullopt;
    return place && !isSamePlace(*place, entry.place) ? place : std::nullopt;
  }

  static bool takeMove(Entry& entry) {
    const auto place = newPlaceOf(entry);
    if (place) entry.place = *place;
    return place.has_value();
  }

  static uint64_t hashOf(const std::vector<WatchedObject>& objects) {
    uint64_t hash = kHashSeed;
    for (const WatchedObject& watched : objects) hash = WatchedObject::mixed(hash, watched.hashOfAnswers());
    return hash;
  }

  std::map<int, Entry> entries_;
  int lastKey_ = 0;
  double entriesDue_ = 0;
};

double numberOf(const Variant& answer) {
  if (answer.type() == GDEXTENSION_VARIANT_TYPE_BOOL) return answer.as<GDExtensionBool>();
  if (answer.type() == GDEXTENSION_VARIANT_TYPE_INT) return static_cast<double>(answer.as<int64_t>());
  return answer.type() == GDEXTENSION_VARIANT_TYPE_FLOAT ? answer.as<double>() : 0;
}

std::vector<double> callGetters(const std::vector<Value>& wrappers, const GetterList& getters) {
  std::vector<double> results;
  results.reserve(wrappers.size() * getters.list.size());
  for (const Value& wrapper : wrappers) {
    const GDExtensionObjectPtr pointer = livingObjectOf(wrapper);
    Variant object = Variant::ofObject(pointer);
    for (const Getter& getter : getters.list)
      results.push_back(pointer ? numberOf(object.call(getter.method, getter.arguments)) : 0);
  }
  return results;
}

// Every stock player is asked this in every physics step, and a call by pointer costs a fifth of one by name.
void readStepFlags(const std::vector<Value>& nodes, std::span<uint8_t> internal, std::span<uint8_t> scripted) {
  static const BoundMethod<GDExtensionBool()> isInternal(EARSHOT_METHOD(Node, is_physics_processing_internal));
  static const BoundMethod<GDExtensionBool()> isScripted(EARSHOT_METHOD(Node, is_physics_processing));
  if (std::min(internal.size(), scripted.size()) < nodes.size())
    throw std::invalid_argument("there is no room for the flags");
  for (size_t index = 0; index < nodes.size(); ++index) {
    const GDExtensionObjectPtr node = livingObjectOf(nodes[index]);
    internal[index] = node && isInternal(node);
    scripted[index] = node && isScripted(node);
  }
}

bool inheritedFlag(GDExtensionObjectPtr start, const Variant& name) {
  const StringName hasMeta("has_meta"), getMeta("get_meta"), getParent("get_parent");
  for (GDExtensionObjectPtr pointer = start; pointer;) {
    Variant node = Variant::ofObject(pointer);
    if (numberOf(node.call(hasMeta, {&name, 1}))) {
      const Variant value = node.call(getMeta, {&name, 1});
      return godot.variant_booleanize(&value);
    }
    const Variant parent = node.call(getParent, {});
    pointer = parent.type() == GDEXTENSION_VARIANT_TYPE_OBJECT ? parent.object() : nullptr;
  }
  return true;
}

}  // namespace

void installChangeWatch(ScriptEngine& engine) {
  engine.define("createWatch", [&engine](auto) { return engine.wrapHandle(std::make_shared<ChangeWatch>()); });
  engine.define("makeGetterCalls", [&engine](std::span<const Value> arguments) {
    auto getters = std::make_shared<GetterList>();
    for (const Value& call : arguments[0].items()) {
      const std::vector<Value> parts = call.items();
      Getter& getter = getters->list.emplace_back(Getter{StringName(parts.at(0).text()), {}});
      for (const Value& part : std::span(parts).subspan(1)) getter.arguments.push_back(toVariant(part));
    }
    return engine.wrapHandle(std::move(getters));
  });
  engine.define("setWatchedGetters", [&engine](std::span<const Value> arguments) {
    std::vector<WatchedObject> objects;
    for (const Value& watched : arguments[2].items()) {
      const std::vector<Value> pair = watched.items();
      objects.push_back({toVariant(pair.at(0)).objectId(), engine.handleOf<GetterList>(pair.at(1))});
    }
    const GDExtensionObjectPtr placed = livingObjectOf(arguments[3]);
    engine.handleOf<ChangeWatch>(arguments[0])
        ->set(arguments[1].integer(), std::move(objects), placed ? godot.object_get_instance_id(placed) : 0);
    return Value();
  });
  engine.define("watchedGettersDiffer", [&engine](std::span<const Value> arguments) {
    const bool differs = engine.handleOf<ChangeWatch>(arguments[0])->differs(arguments[1].integer());
    return Value(engine.context(), JS_NewBool(engine.context(), differs));
  });
  engine.define("callGetters", [&engine](std::span<const Value> arguments) {
    const std::vector<double> results = callGetters(arguments[0].items(), *engine.handleOf<GetterList>(arguments[1]));
    return newTypedArray(engine.context(), Element::float64,
                         {reinterpret_cast<const uint8_t*>(results.data()), results.size() * sizeof(double)});
  });
  engine.define("readStepFlags", [](std::span<const Value> arguments) {
    readStepFlags(arguments[0].items(), arguments[1].typedArray().second, arguments[2].typedArray().second);
    return Value();
  });
  engine.define("inheritedFlags", [&engine](std::span<const Value> arguments) {
    const Variant name = Variant::ofName(StringName(arguments[1].text()).ptr());
    std::vector<uint8_t> flags;
    for (const Value& node : arguments[0].items()) flags.push_back(inheritedFlag(livingObjectOf(node), name));
    return newTypedArray(engine.context(), Element::bytes, flags);
  });
  engine.define("pollWatch", [&engine](std::span<const Value> arguments) {
    const std::vector<int32_t> keys =
        engine.handleOf<ChangeWatch>(arguments[0])->poll(arguments[1].number(), arguments[2].number());
    if (keys.empty()) return Value();
    return newTypedArray(engine.context(), Element::int32,
                         {reinterpret_cast<const uint8_t*>(keys.data()), keys.size() * sizeof(int32_t)});
  });
}

}  // namespace earshot::bridge
