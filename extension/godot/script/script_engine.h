// One QuickJS runtime with one bundle in it. The bundle finds native functions on the global `native`, and
// leaves its own entry points on the global `hooks`.
#pragma once

#include <deque>
#include <functional>
#include <initializer_list>
#include <string_view>

#include "godot/script/script_value.h"

namespace earshot::bridge {

// The most stack that scripts may use. It is three quarters of the 512 kB that macOS gives a thread: more allows deeper
// recursion, and leaves less for native code.
constexpr size_t kScriptStackBytes = 384 * 1024;

struct Bundle {
  const char* fileName;
  // Followed by a zero byte, which QuickJS needs.
  std::string_view code;
  std::string_view sourceMap;
};

// What QuickJS knows of the thread that runs it. tools/codegen/patch-quickjs.ts adds the function that swaps it.
struct ScriptStack {
  void* words[4] = {};
};

class ScriptEngine {
 public:
  // Missing arguments are undefined.
  using NativeFunction = std::function<Value(std::span<const Value> arguments)>;

  ScriptEngine();
  ScriptEngine(const ScriptEngine&) = delete;
  ScriptEngine& operator=(const ScriptEngine&) = delete;
  ~ScriptEngine();

  static ScriptEngine& of(JSContext* context) { return *static_cast<ScriptEngine*>(JS_GetContextOpaque(context)); }
  JSContext* context() const { return context_; }
  Value global(const char* name) const { return Value(context_, JS_GetGlobalObject(context_))[name]; }

  void define(const char* name, NativeFunction function);
  void define(std::span<const ScriptFunction> functions);
  JSClassID defineClass(const char* name, JSClassFinalizer* finalizer);

  bool load(const Bundle& bundle);
  // The code must be followed by a zero byte.
  Value evaluate(const char* fileName, std::string_view code);
  // Code that is loaded from now on finds neither `native` nor `hooks`.
  void hideGlobals();
  Value callHook(const char* name, std::initializer_list<Value> arguments = {});

  // Runs script code. Whatever it throws goes to Godot's log, and the result is then false.
  bool attempt(const std::function<void()>& body);
  // An empty stack leaves the engine ready for another thread.
  void swapStack(ScriptStack& stack);
  void runPendingJob();
  void runPendingJobs();
  // If set, it is called instead of the hook `reportError`.
  std::function<void(const Value& thrown)> reporter;

  Value wrapHandle(std::shared_ptr<Shared> handle);
  // Null for any other value.
  std::shared_ptr<Shared> unwrapHandle(const Value& value) const;
  template <typename T>
  std::shared_ptr<T> handleOf(const Value& value) const {
    auto handle = std::dynamic_pointer_cast<T>(unwrapHandle(value));
    if (!handle) throw std::invalid_argument("a handle is not of the right kind");
    return handle;
  }

 private:
  struct Definition {
    const char* name;
    NativeFunction function;
  };

  static JSValue dispatch(JSContext* context, JSValueConst self, int count, JSValueConst* arguments, int index);
  void reportPendingException();

  JSRuntime* runtime_;
  JSContext* context_;
  JSClassID handleClass_;
  std::deque<Definition> definitions_;
  Value hiddenHooks_;
};

}  // namespace earshot::bridge
