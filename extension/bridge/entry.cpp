// The library's one exported symbol, and its life from load to unload.
#include "bridge/audio_effect.h"
#include "bridge/audio_functions.h"
#include "bridge/buffers.h"
#include "bridge/convolution_effect.h"
#include "bridge/editor.h"
#include "bridge/embedded.h"
#include "bridge/game_realm.h"
#include "bridge/objects.h"
#include "bridge/physics_space.h"
#include "bridge/poses.h"
#include "bridge/script_classes.h"
#include "bridge/simulation_thread.h"
#include "bridge/values.h"
#include "bridge/watch.h"
#include "bridge/workshop.h"
#include "rays/kernels.h"

namespace earshot::bridge {
namespace {

bool isLoaded = false;

void callHook(const char* name) {
  if (!isLoaded) return;
  Realm::enter(Owner::addon, [name] {
    ScriptEngine& engine = Realm::get().engine;
    engine.callHook(name);
    engine.runPendingJobs();
  });
}

void initialize(void*, GDExtensionInitializationLevel level) {
  if (level == GDEXTENSION_INITIALIZATION_EDITOR) callHook("loadEditor");
  if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
  registerAudioEffect();
  registerConvolutionInstance();
  Realm::create(Owner::addon);
  Realm::enter(Owner::addon, [] {
    Realm& realm = Realm::get();
    installObjects(realm);
    installValues(realm);
    installGameRealm(realm.engine);
    installScriptClasses(realm.engine);
    installSimulationThread(realm.engine);
    installAudioFunctions(realm.engine);
    installConvolution(realm.engine);
    installWorkshop(realm.engine, rays::kernels());
    installBuffers(realm.engine);
    installPhysicsSpace(realm.engine);
    installPoses(realm.engine);
    installWatch(realm.engine);
    installEditor(realm.engine);
    realm.engine.define(rays::kernels());
    isLoaded = realm.engine.load(embedded::mainBundle());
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
  Realm::destroy(Owner::game);
  callHook("unload");
  isLoaded = false;
  Realm::destroy(Owner::addon);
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
