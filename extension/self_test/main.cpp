// Runs tools/self-test in the library's own QuickJS and kernels, with no Godot.
// Given the library's file, it also loads that.
#include <cstdio>
#include <thread>

#include "bindings/propagation/functions.h"
#include "dsp/primitives/denormals.h"
#include "godot/api/godot_api.h"
#include "godot/embedded.h"
#include "godot/threads/thread_priority.h"
#include "self_test/library_loader.h"

namespace earshot {

// What extension/bindings/node offers to vitest, under the names that the build gives them here.
std::span<const ScriptFunction> dspFunctions();
std::span<const ScriptFunction> convolutionFunctions();

namespace bridge::embedded {
std::string_view selfTestCode();
}

namespace {

using bridge::ScriptEngine;
using bridge::Value;

int errorCount = 0;

void printError(const char* message, const char*, const char*, int32_t, GDExtensionBool) {
  ++errorCount;
  std::printf("error: %s\n", message);
}

void halveUnderFlush(ScriptCall& call) {
  const volatile float value = static_cast<float>(call.number(0));
  volatile float half = 0;
  {
    const dsp::FlushDenormals flush;
    half = value / 2;
  }
  call.returnNumber(half);
}

constexpr ScriptFunction kFunctions[] = {{"halveUnderFlush", halveUnderFlush}};

void defineFunctions(ScriptEngine& engine, const char* libraryFile) {
  JSContext* context = engine.context();
  for (const auto group : {rays::kernels(), dspFunctions(), convolutionFunctions(), {kFunctions, 1}})
    engine.define(group);
  engine.define("print", [](std::span<const Value> arguments) {
    std::puts(arguments[0].text().c_str());
    std::fflush(stdout);
    return Value();
  });
  engine.define("hrtf", [context](auto) {
    const std::string_view bytes = bridge::embedded::hrtf();
    return bridge::newTypedArray(context, Element::bytes,
                                 {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  });
  engine.define("parseEmbeddedScripts", [context](auto) {
    for (const bridge::Bundle& bundle : {bridge::embedded::mainBundle(), bridge::embedded::simulationBundle()}) {
      Value(context,
            JS_Eval(context, bundle.code.data(), bundle.code.size(), bundle.fileName, JS_EVAL_FLAG_COMPILE_ONLY));
    }
    return Value();
  });
  if (!libraryFile) return;
  engine.define("startLibrary", [context, libraryFile](auto) {
    return bridge::newText(context, self_test::firstRequestOf(libraryFile));
  });
}

void runScript(const char* libraryFile) {
  bridge::runInBackground(1);
  ScriptEngine engine;
  defineFunctions(engine, libraryFile);
  if (!engine.load({"self-test.js", bridge::embedded::selfTestCode(), ""})) return;
  engine.runPendingJobs();
  engine.attempt([&] { engine.callHook("finish"); });
}

}  // namespace
}  // namespace earshot

int main(int count, char** arguments) {
  earshot::bridge::godot.print_error = earshot::bridge::godot.print_warning = {earshot::printError};
  // On a thread like the simulation's, whose stack is small on macOS.
  std::thread(earshot::runScript, count > 1 ? arguments[1] : nullptr).join();
  return earshot::errorCount == 0 ? 0 : 1;
}
