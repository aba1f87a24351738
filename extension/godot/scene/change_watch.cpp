// Calls getters, and compares hashes of their answers with the last ones.
#include "godot/scene/change_watch.h"

#include <chrono>
#include <cmath>
#include <deque>

#include "godot/scene/body_reader.h"
#include "godot/scene/distance_ranking.h"
#include "godot/scene/fingerprint.h"
#include "godot/values/marshal.h"
#include "godot/values/objects.h"
#include "method_hashes.h"

namespace earshot::bridge {
namespace {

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
    Fingerprint hash;
    for (const Getter& getter : getters->list) {
      const Variant answer = object.call(getter.method, getter.arguments);
      hash.add(godot.variant_hash(&answer));
    }
    return hash.value;
  }
};

// All that is watched of one subject.
struct Entry {
  int key = 0;
  std::vector<WatchedObject> objects;
  // A Node3D, or zero.
  GDObjectInstanceID node = 0;
  bool isPlaceWatched = false;
  std::shared_ptr<BodyReader> bodyReader;
  uint64_t hash = 0;
  rays::Transform place{};

  struct State {
    uint64_t hash;
    // Empty unless it has moved.
    std::optional<rays::Transform> place;
  };

  State state() const {
    Fingerprint answers;
    for (const WatchedObject& watched : objects) answers.add(watched.hashOfAnswers());
    const GDExtensionObjectPtr pointer = node ? godot.object_get_instance_from_id(node) : nullptr;
    if (bodyReader) answers.add(pointer ? bodyReader->fingerprintOf(pointer) : 0);
    const auto now = placeOf(pointer);
    return {answers.value, now && !isSamePlace(*now, place) ? now : std::nullopt};
  }

  bool differsFrom(const State& now) const { return now.hash != hash || (now.place && isPlaceWatched); }
};

// Gives each of some things its turn, going on from where the last call ended.
class Round {
 public:
  // Past `limitMs` it visits no more.
  template <typename Visit>
  void advance(size_t count, double share, double limitMs, const Visit& visit) {
    using Clock = std::chrono::steady_clock;
    const auto began = Clock::now();
    for (due_ = std::min(due_ + share * count, static_cast<double>(count)); due_ >= 1; --due_) {
      if (next_ >= count) next_ = 0;
      visit(next_++);
      if (std::isfinite(limitMs) && std::chrono::duration<double, std::milli>(Clock::now() - began).count() > limitMs)
        due_ = 1;
    }
  }

 private:
  size_t next_ = 0;
  double due_ = 0;
};

class ChangeWatch final : public Shared {
 public:
  size_t size() const { return entries_.size(); }

  void set(Entry entry, float reach) {
    if (entry.key < 0) throw std::invalid_argument("a key is not negative");
    if (entry.key >= std::ssize(indexOfKey_)) indexOfKey_.resize(entry.key + 1, -1);
    int32_t& index = indexOfKey_[entry.key];
    if (index < 0) {
      index = static_cast<int32_t>(entries_.size());
      entries_.emplace_back();
    }
    entries_[index] = std::move(entry);
    const Entry::State now = entries_[index].state();
    entries_[index].hash = now.hash;
    place(index, now.place.value_or(rays::Transform()), reach);
  }

  void end(int key) {
    const int32_t index = indexOf(key);
    if (index < 0) return;
    std::swap(entries_[index], entries_.back());
    ranking_.erase(index);
    indexOfKey_[entries_[index].key] = index;
    indexOfKey_[key] = -1;
    entries_.pop_back();
  }

  bool differs(int key) const {
    const int32_t index = indexOf(key);
    return index >= 0 && entries_[index].differsFrom(entries_[index].state());
  }

  std::vector<int32_t> poll(double share, double limitMs) {
    std::vector<int32_t> changed;
    all_.advance(entries_.size(), share, limitMs, [&](size_t index) {
      if (update(index)) changed.push_back(entries_[index].key);
    });
    return changed;
  }

  // `ends` part the nearest into tiers, by rank.
  void rank(const Focus& focus, std::span<const size_t> ends, size_t effort) {
    tiers_.resize(ends.size());
    if (ends.empty() || !ranking_.advance(focus, ends.front(), ends.back(), effort)) return;
    const std::vector<int32_t>& nearest = ranking_.nearest();
    const auto at = [&](size_t rank) { return nearest.begin() + std::min(rank, nearest.size()); };
    for (size_t tier = 0; tier < ends.size(); ++tier) {
      tiers_[tier].keys.assign(at(tier > 0 ? ends[tier - 1] : 0), at(ends[tier]));
      // In one order from ranking to ranking, so that none misses its turn.
      std::ranges::sort(tiers_[tier].keys);
    }
  }

  std::vector<int32_t> pollTier(size_t number, double share, double limitMs) {
    Tier& tier = tiers_.at(number);
    std::vector<int32_t> changed;
    tier.round.advance(tier.keys.size(), share, limitMs, [&](size_t rank) {
      const int32_t index = indexOf(tier.keys[rank]);
      if (index >= 0 && update(index)) changed.push_back(tier.keys[rank]);
    });
    return changed;
  }

 private:
  struct Tier {
    std::vector<int32_t> keys;
    Round round;
  };

  int32_t indexOf(int key) const { return key >= 0 && key < std::ssize(indexOfKey_) ? indexOfKey_[key] : -1; }

  // Returns whether it has changed.
  bool update(size_t index) {
    Entry& entry = entries_[index];
    const Entry::State now = entry.state();
    const bool hasChanged = entry.differsFrom(now);
    entry.hash = now.hash;
    if (now.place) place(index, *now.place, ranking_[index].reach);
    return hasChanged;
  }

  void place(size_t index, const rays::Transform& transform, float reach) {
    entries_[index].place = transform;
    DistanceRanking::Extent extent{{}, reach, entries_[index].key};
    transform.origin.write(extent.origin);
    ranking_.set(index, extent);
  }

  // A deque, since a vector that doubles holds up a frame.
  std::deque<Entry> entries_;
  std::vector<int32_t> indexOfKey_;
  // By the same index as the entries.
  DistanceRanking ranking_;
  std::vector<Tier> tiers_;
  Round all_;
};

Value keysToScript(JSContext* context, const std::vector<int32_t>& keys) {
  if (keys.empty()) return Value();
  return newTypedArray(context, Element::int32,
                       {reinterpret_cast<const uint8_t*>(keys.data()), keys.size() * sizeof(int32_t)});
}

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
  engine.define("setWatched", [&engine](std::span<const Value> arguments) {
    Entry entry;
    entry.key = arguments[1].integer();
    for (const Value& watched : arguments[2].items()) {
      const std::vector<Value> pair = watched.items();
      entry.objects.push_back({idOf(livingObjectOf(pair.at(0))), engine.handleOf<GetterList>(pair.at(1))});
    }
    entry.node = idOf(livingObjectOf(arguments[3]));
    entry.isPlaceWatched = entry.node && arguments[5].truth();
    if (!arguments[6].isNullish()) entry.bodyReader = engine.handleOf<BodyReader>(arguments[6]);
    const float reach = entry.node ? static_cast<float>(arguments[4].number()) : rays::kInfinity;
    const auto watch = engine.handleOf<ChangeWatch>(arguments[0]);
    watch->set(std::move(entry), reach);
    return Value(engine.context(), JS_NewInt64(engine.context(), watch->size()));
  });
  engine.define("endWatched", [&engine](std::span<const Value> arguments) {
    const auto watch = engine.handleOf<ChangeWatch>(arguments[0]);
    watch->end(arguments[1].integer());
    return Value(engine.context(), JS_NewInt64(engine.context(), watch->size()));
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
    const auto watch = engine.handleOf<ChangeWatch>(arguments[0]);
    return keysToScript(engine.context(), watch->poll(arguments[1].number(), arguments[2].number()));
  });
  engine.define("rankWatched", [&engine](std::span<const Value> arguments) {
    std::vector<size_t> ends;
    for (const Value& end : arguments[2].items()) ends.push_back(std::max(end.integer(), 1));
    if (!std::ranges::is_sorted(ends)) throw std::invalid_argument("each tier ends after the one before");
    engine.handleOf<ChangeWatch>(arguments[0])
        ->rank(*engine.handleOf<Focus>(arguments[1]), ends, std::max(arguments[3].integer(), 1));
    return Value();
  });
  engine.define("pollWatchedTier", [&engine](std::span<const Value> arguments) {
    const auto watch = engine.handleOf<ChangeWatch>(arguments[0]);
    return keysToScript(engine.context(),
                        watch->pollTier(arguments[1].integer(), arguments[2].number(), arguments[3].number()));
  });
}

}  // namespace earshot::bridge
