#include "bridge/watch.h"

#include <map>

#include "bridge/marshal.h"
#include "bridge/objects.h"

namespace earshot::bridge {
namespace {

// A getter and its arguments.
struct Question {
  StringName method;
  std::vector<Variant> arguments;
};

struct Questions final : Shared {
  std::vector<Question> list;
};

// It holds no reference to its object. One that has been freed has changed.
struct Probe {
  GDObjectInstanceID id;
  std::shared_ptr<const Questions> questions;

  uint64_t answers() const {
    const GDExtensionObjectPtr pointer = godot.object_get_instance_from_id(id);
    if (!pointer) return 0;
    Variant object = Variant::ofObject(pointer);
    uint64_t hash = 1;
    for (const Question& question : questions->list) {
      const Variant answer = object.call(question.method, question.arguments);
      hash = mixed(hash, godot.variant_hash(&answer));
    }
    return hash;
  }

  static uint64_t mixed(uint64_t hash, uint64_t value) { return (hash ^ value) * 0x100000001b3; }
};

class Watch final : public Shared {
 public:
  void set(int key, std::vector<Probe> probes) {
    if (probes.empty()) {
      entries_.erase(key);
      return;
    }
    const uint64_t hash = hashOf(probes);
    entries_[key] = {std::move(probes), hash};
  }

  bool differs(int key) const {
    const auto entry = entries_.find(key);
    return entry != entries_.end() && hashOf(entry->second.probes) != entry->second.hash;
  }

  // Asks a share of the entries, going on from where the last sweep ended.
  std::vector<int32_t> sweep(double share) {
    std::vector<int32_t> changed;
    owed_ = std::min(owed_ + share * entries_.size(), static_cast<double>(entries_.size()));
    for (auto entry = entries_.upper_bound(lastKey_); owed_ >= 1; --owed_, ++entry) {
      if (entry == entries_.end()) entry = entries_.begin();
      lastKey_ = entry->first;
      const uint64_t hash = hashOf(entry->second.probes);
      if (std::exchange(entry->second.hash, hash) != hash) changed.push_back(lastKey_);
    }
    return changed;
  }

 private:
  struct Entry {
    std::vector<Probe> probes;
    uint64_t hash = 0;
  };

  static uint64_t hashOf(const std::vector<Probe>& probes) {
    uint64_t hash = 1;
    for (const Probe& probe : probes) hash = Probe::mixed(hash, probe.answers());
    return hash;
  }

  std::map<int, Entry> entries_;
  int lastKey_ = 0;
  double owed_ = 0;
};

}  // namespace

void installWatch(ScriptEngine& engine) {
  engine.define("createWatch", [&engine](auto) { return engine.wrapHandle(std::make_shared<Watch>()); });
  engine.define("makeQuestions", [&engine](std::span<const Value> arguments) {
    auto questions = std::make_shared<Questions>();
    for (const Value& call : arguments[0].items()) {
      const std::vector<Value> words = call.items();
      Question& question = questions->list.emplace_back(Question{StringName(words.at(0).text()), {}});
      for (const Value& word : std::span(words).subspan(1)) question.arguments.push_back(toVariant(word));
    }
    return engine.wrapHandle(std::move(questions));
  });
  engine.define("setProbes", [&engine](std::span<const Value> arguments) {
    std::vector<Probe> probes;
    for (const Value& probe : arguments[2].items()) {
      const std::vector<Value> pair = probe.items();
      probes.push_back({toVariant(pair.at(0)).objectId(), engine.handleOf<Questions>(pair.at(1))});
    }
    engine.handleOf<Watch>(arguments[0])->set(arguments[1].integer(), std::move(probes));
    return Value();
  });
  engine.define("probesDiffer", [&engine](std::span<const Value> arguments) {
    const bool differs = engine.handleOf<Watch>(arguments[0])->differs(arguments[1].integer());
    return Value(engine.context(), JS_NewBool(engine.context(), differs));
  });
  engine.define("sweep", [&engine](std::span<const Value> arguments) {
    const std::vector<int32_t> keys = engine.handleOf<Watch>(arguments[0])->sweep(arguments[1].number());
    if (keys.empty()) return Value();
    return newTypedArray(engine.context(), Element::int32,
                         {reinterpret_cast<const uint8_t*>(keys.data()), keys.size() * sizeof(int32_t)});
  });
}

}  // namespace earshot::bridge
