// The library's one exported symbol, and its life from load to unload.
#include "bridge/audio_effect.h"
#include "bridge/audio_functions.h"
#include "bridge/buffers.h"
#include "bridge/convolution_effect.h"
#include "bridge/editor.h"
#include "bridge/embedded.h"
#include "bridge/objects.h"
#include "bridge/physics_space.h"
#include "bridge/poses.h"
#include "bridge/script_classes.h"
#include "bridge/simulation_thread.h"
#include "bridge/watch.h"
#include "bridge/workshop.h"
#include "rays/kernels.h"

namespace earshot::bridge {
namespace {

bool isLoaded = false;

void callHook(const char* name) {
  if (!isLoaded) return;
  MainScript::enter([name] {
    ScriptEngine& engine = MainScript::get().engine;
    engine.callHook(name);
    engine.runPendingJobs();
  });
}

void initialize(void*, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_EDITOR) callHook("loadEditor");
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  registerAudioEffect();
  registerConvolutionInstance();
  MainScript::create();
  MainScript::enter([] {
    MainScript& script = MainScript::get();
    installObjects(script);
    installScriptClasses(script.engine);
    installSimulationThread(script.engine);
    installAudioFunctions(script.engine);
    installConvolution(script.engine);
    installWorkshop(script.engine, rays::kernels());
    installBuffers(script.engine);
    installPhysicsSpace(script.engine);
    installPoses(script.engine);
    installWatch(script.engine);
    installEditor(script.engine);
    script.engine.define(rays::kernels());
    isLoaded = script.engine.load(embedded::mainBundle());
  });
  const GDExtensionMainLoopCallbacks callbacks = {
      .startup_func = [] { callHook("startup"); },
      .shutdown_func = [] { callHook("shutdown"); },
      .frame_func = [] { callHook("frame"); },
  };
  godot.register_main_loop_callbacks(godot.library, &callbacks);
}

void deinitialize(void*, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_EDITOR) callHook("unloadEditor");
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  callHook("unload");
  isLoaded = false;
  MainScript::destroy();
  unregisterScriptClasses();
  unregisterConvolutionInstance();
  unregisterAudioEffect();
}

}  // namespace
}  // namespace earshot::bridge

extern "C" __attribute__((visibility("default"))) GDExtensionBool
earshot_init(GDExtensionInterfaceGetProcAddress getProcAddress, GDExtensionClassLibraryPtr library,
             GDExtensionInitialization* initialization) {
  if (!earshot::bridge::loadGodotApi(getProcAddress, library)) return false;
  *initialization = {GDEXTENSION_INITIALIZATION_SCENE, nullptr, earshot::bridge::initialize,
                     earshot::bridge::deinitialize};
  return true;
}
