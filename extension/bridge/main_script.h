// The script engine that Godot calls. Godot builds scenes on any thread and QuickJS is single-threaded, so
// every way in goes through enter().
#pragma once

#include <functional>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "bridge/script_engine.h"
#include "bridge/variant.h"

namespace earshot::bridge {

// A script value that something of Godot's holds. It may outlive the script engine, and is then empty.
class Pinned {
 public:
  // Inside enter().
  explicit Pinned(Value pinned);
  Pinned(const Pinned&) = delete;
  Pinned& operator=(const Pinned&) = delete;
  // Any thread.
  ~Pinned();

  Value value;
};

class MainScript {
 public:
  static void create();
  static void destroy();
  // Runs `body` with the engine locked. False if it threw, or the engine is gone.
  static bool enter(const std::function<void()>& body);
  // Inside enter().
  static MainScript& get();

  // Dropping the last reference runs Godot's destructors, which may call scripts: never from a finalizer.
  static void releaseLater(Variant value);

  ScriptEngine engine;
  // The names of a vector's members. The engine frees them with itself.
  const JSAtom axes[3] = {JS_NewAtom(engine.context(), "x"), JS_NewAtom(engine.context(), "y"),
                          JS_NewAtom(engine.context(), "z")};
  JSClassID objectClass = 0;
  JSClassID variantClass = 0;
  // The script instances of nodes and other objects that are not reference counted.
  std::unordered_map<GDObjectInstanceID, const Pinned*> instances;
  std::unordered_map<const void*, std::pair<StringName, Value>> prototypes;
  std::deque<StringName> methodNames;

 private:
  friend class Pinned;
  std::unordered_set<Pinned*> pinned_;
};

}  // namespace earshot::bridge
