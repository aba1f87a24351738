// The GDExtension's entry point: the library's one exported symbol, and its set-up and shutdown.
#include "bindings/propagation/functions.h"
#include "godot/api/editor.h"
#include "godot/audio/audio_functions.h"
#include "godot/audio/bus_effect.h"
#include "godot/audio/convolution_effect.h"
#include "godot/embedded.h"
#include "godot/scene/body_reader.h"
#include "godot/scene/change_watch.h"
#include "godot/scene/node_places.h"
#include "godot/scene/physics_ray_caster.h"
#include "godot/scene/poses.h"
#include "godot/scene/tree_functions.h"
#include "godot/script/game_realm.h"
#include "godot/script/script_classes.h"
#include "godot/threads/simulation_thread.h"
#include "godot/threads/thread_pool.h"
#include "godot/values/buffers.h"
#include "godot/values/objects.h"
#include "godot/values/values.h"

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
  registerBusEffect();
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
    installThreadPool(realm.engine, rays::kernels());
    installBuffers(realm.engine);
    installPhysicsRayCaster(realm.engine);
    installNodePlaces(realm.engine);
    installBodyReader(realm.engine);
    installTreeFunctions(realm.engine);
    installPoses(realm.engine);
    installChangeWatch(realm.engine);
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
  unregisterBusEffect();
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
