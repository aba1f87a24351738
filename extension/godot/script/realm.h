// A realm: one script engine that Godot calls, the addon's or a game's, with the objects that Godot holds in it.
//
// Godot builds scenes on any thread and QuickJS is single-threaded, so every call goes through enter().
#pragma once

#include <functional>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "godot/api/variant.h"
#include "godot/script/sandbox.h"
#include "godot/script/script_engine.h"

namespace earshot::bridge {

enum class Owner { addon, game };

// A script value that a Godot object or Callable keeps alive. It may outlive the script engine, and is then empty.
class PinnedValue {
 public:
  // Inside enter().
  explicit PinnedValue(Value pinned);
  PinnedValue(const PinnedValue&) = delete;
  PinnedValue& operator=(const PinnedValue&) = delete;
  // Any thread.
  ~PinnedValue();

  // For what Godot calls again and again. Once the watchdog has interrupted one such call, later ones are skipped.
  void runUnlessStopped(const std::function<void()>& body) const;

  const Owner owner;
  Value value;
};

class Realm {
 public:
  static void create(Owner owner);
  static void destroy(Owner owner);
  // Runs `body` under the script lock. False if it threw, or the engine is gone.
  static bool enter(Owner owner, const std::function<void()>& body);
  // The one that was entered last.
  static Realm& get();

  // Dropping the last reference runs the game's code, so it is put off until this thread has left the scripts.
  static void releaseLater(Variant value);

  bool isGame() const { return owner == Owner::game; }

  const Owner owner;
  // A game compares objects with ===, so each has one wrapper. It is not owned, and its finalizer takes it out.
  std::unordered_map<GDObjectInstanceID, JSValue> wrappers;
  // The Callables that a game's wrappers hold.
  std::unordered_set<Variant*> callables;
  ScriptEngine engine;
  // A game's only.
  std::unique_ptr<Sandbox> sandbox;
  // The names of a vector's members. The engine frees them with itself.
  const JSAtom axes[3] = {JS_NewAtom(engine.context(), "x"), JS_NewAtom(engine.context(), "y"),
                          JS_NewAtom(engine.context(), "z")};
  JSClassID objectClass = 0;
  JSClassID variantClass = 0;
  // The script instances of nodes and other objects that are not reference counted.
  std::unordered_map<GDObjectInstanceID, const PinnedValue*> instances;
  std::unordered_map<const void*, std::pair<StringName, Value>> prototypes;
  Value valuePrototypes[GDEXTENSION_VARIANT_TYPE_VARIANT_MAX];
  std::deque<StringName> memberNames;

 private:
  friend class PinnedValue;
  explicit Realm(Owner whose);
  void beginOutermostCall();
  void endOutermostCall();

  // The threads that are in the middle of a call.
  int callers_ = 0;
  bool isMainThreadInside_ = false;
  std::unordered_set<PinnedValue*> pinned_;
  std::unordered_set<const PinnedValue*> stopped_;
};

}  // namespace earshot::bridge
