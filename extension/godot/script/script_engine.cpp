// Sets up a QuickJS runtime, dispatches its calls to native functions, and reports its exceptions.
#include "godot/script/script_engine.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "godot/api/godot_api.h"

extern "C" void JS_SwapStack(JSRuntime* runtime, void* words[4]);

namespace earshot::bridge {
namespace {

constexpr int kMaxArguments = 8;

class QuickJsCall final : public ScriptCall {
 public:
  QuickJsCall(ScriptEngine& engine, std::span<const Value> arguments) : engine_(engine), arguments_(arguments) {}

  double number(int index) override {
    if (!JS_IsNumber(arguments_[index].raw())) refuse(index, "is not a number");
    return arguments_[index].number();
  }
  void returnNumber(double value) override {
    result = Value(engine_.context(), JS_NewNumber(engine_.context(), value));
  }
  void returnHandle(std::shared_ptr<Shared> value) override { result = engine_.wrapHandle(std::move(value)); }

  Value result;

 private:
  RawArray rawArray(int index, Element element) override {
    if (arguments_[index].isTypedArray()) {
      const auto [actual, bytes] = arguments_[index].typedArray();
      if (actual == element) return {bytes.data(), bytes.size() / bytesOf(element)};
    }
    refuse(index, "is not a typed array of the right kind");
  }

  std::shared_ptr<Shared> shared(int index) override { return engine_.unwrapHandle(arguments_[index]); }

  std::vector<std::shared_ptr<Shared>> sharedList(int index) override {
    if (!JS_IsArray(arguments_[index].raw())) refuse(index, "is not an array");
    std::vector<std::shared_ptr<Shared>> list;
    for (const Value& item : arguments_[index].items()) list.push_back(engine_.unwrapHandle(item));
    return list;
  }

  ScriptEngine& engine_;
  std::span<const Value> arguments_;
};

void finalizeHandle(JSRuntime*, JSValueConst value) {
  delete static_cast<std::shared_ptr<Shared>*>(JS_GetOpaque(value, JS_GetClassID(value)));
}

ScriptEngine::NativeFunction logger(GodotFunction<GDExtensionInterfacePrintError> print) {
  return [print](std::span<const Value> arguments) {
    print(arguments[0].text().c_str(), arguments[1].text().c_str(), arguments[2].text().c_str(), arguments[3].integer(),
          true);
    return Value();
  };
}

}  // namespace

ScriptEngine::ScriptEngine()
    : runtime_(JS_NewRuntime()),
      context_(JS_NewContext(runtime_)),
      handleClass_(defineClass("Handle", finalizeHandle)) {
  JS_SetMaxStackSize(runtime_, kScriptStackBytes);
  JS_SetContextOpaque(context_, this);
  Value(context_, JS_GetGlobalObject(context_)).set("native", Value(context_, JS_NewObject(context_)));
  define("logError", logger(godot.print_error));
  define("logWarning", logger(godot.print_warning));
  define("collectGarbage", [this](auto) {
    JS_RunGC(runtime_);
    return Value();
  });
  define("countAllocations", [this](auto) {
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(runtime_, &usage);
    return Value(context_, JS_NewInt64(context_, usage.malloc_count));
  });
  // Puts off garbage collection while a level grows. It stops the main thread, for 60 ms among 5,000 bodies.
  define("expectHeap", [this](std::span<const Value> arguments) {
    const size_t least = arguments[1].truth() ? 0 : JS_GetGCThreshold(runtime_);
    JS_SetGCThreshold(runtime_, std::max(least, static_cast<size_t>(arguments[0].number())));
    return Value();
  });
  define("milliseconds", [this](auto) {
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now().time_since_epoch();
    return Value(context_, JS_NewFloat64(context_, time.count()));
  });
}

ScriptEngine::~ScriptEngine() {
  hiddenHooks_ = {};
  JS_FreeContext(context_);
  JS_FreeRuntime(runtime_);
}

JSValue ScriptEngine::dispatch(JSContext* context, JSValueConst, int count, JSValueConst* arguments, int index) {
  const Definition& definition = of(context).definitions_[index];
  return guarded(context, definition.name, [&] {
    std::array<Value, kMaxArguments> values;
    for (int i = 0; i < kMaxArguments; ++i) values[i] = Value::borrow(context, i < count ? arguments[i] : JS_UNDEFINED);
    return definition.function(values);
  });
}

void ScriptEngine::define(const char* name, NativeFunction function) {
  const int index = static_cast<int>(definitions_.size());
  definitions_.push_back({name, std::move(function)});
  global("native").set(
      name, Value(context_, JS_NewCFunctionMagic(context_, dispatch, name, 0, JS_CFUNC_generic_magic, index)));
}

void ScriptEngine::define(std::span<const ScriptFunction> functions) {
  for (const ScriptFunction& function : functions) {
    define(function.name, [this, run = function.run](std::span<const Value> arguments) {
      QuickJsCall call(*this, arguments);
      run(call);
      return call.result;
    });
  }
}

JSClassID ScriptEngine::defineClass(const char* name, JSClassFinalizer* finalizer) {
  JSClassID id = 0;
  JS_NewClassID(runtime_, &id);
  JSClassDef definition{};
  definition.class_name = name;
  definition.finalizer = finalizer;
  JS_NewClass(runtime_, id, &definition);
  return id;
}

bool ScriptEngine::load(const Bundle& bundle) {
  define("sourceMap", [this, bundle](auto) { return newText(context_, std::string(bundle.sourceMap)); });
  return attempt([&] { evaluate(bundle.fileName, bundle.code); });
}

Value ScriptEngine::evaluate(const char* fileName, std::string_view code) {
  return {context_, JS_Eval(context_, code.data(), code.size(), fileName, JS_EVAL_TYPE_GLOBAL | JS_EVAL_FLAG_STRICT)};
}

void ScriptEngine::hideGlobals() {
  hiddenHooks_ = global("hooks");
  evaluate("", "delete globalThis.native; delete globalThis.hooks;");
}

Value ScriptEngine::callHook(const char* name, std::initializer_list<Value> arguments) {
  const Value hooks = hiddenHooks_.isNullish() ? global("hooks") : hiddenHooks_;
  return hooks[name].call({}, {arguments.begin(), arguments.size()});
}

bool ScriptEngine::attempt(const std::function<void()>& body) {
  try {
    body();
    return true;
  } catch (const PendingException&) {
    reportPendingException();
  } catch (const std::exception& error) {
    JS_ThrowTypeError(context_, "%s", error.what());
    reportPendingException();
  }
  return false;
}

void ScriptEngine::reportPendingException() {
  const Value exception(context_, JS_GetException(context_));
  if (reporter) return reporter(exception);
  try {
    callHook("reportError", {exception});
  } catch (const PendingException&) {
    // The bundle broke before it could report, or memory ran out.
    JS_FreeValue(context_, JS_GetException(context_));
    const char* text = JS_ToCString(context_, exception.raw());
    logError(text ? text : "a script failed");
    JS_FreeCString(context_, text);
  }
}

void ScriptEngine::swapStack(ScriptStack& stack) { JS_SwapStack(runtime_, stack.words); }

void ScriptEngine::runPendingJob() {
  JSContext* jobContext = nullptr;
  if (JS_ExecutePendingJob(runtime_, &jobContext) < 0) reportPendingException();
}

void ScriptEngine::runPendingJobs() {
  while (JS_IsJobPending(runtime_)) runPendingJob();
}

Value ScriptEngine::wrapHandle(std::shared_ptr<Shared> handle) {
  Value value(context_, JS_NewObjectClass(context_, handleClass_));
  JS_SetOpaque(value.raw(), new std::shared_ptr<Shared>(std::move(handle)));
  return value;
}

std::shared_ptr<Shared> ScriptEngine::unwrapHandle(const Value& value) const {
  const auto* held = static_cast<std::shared_ptr<Shared>*>(JS_GetOpaque(value.raw(), handleClass_));
  return held ? *held : nullptr;
}

}  // namespace earshot::bridge
