// Loads a shared library on Windows and POSIX, and calls its entry point.
#include "self_test/library_loader.h"

#include <gdextension_interface.h>

#include <stdexcept>

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace earshot::self_test {
namespace {

std::string firstRequest;

GDExtensionInterfaceFunctionPtr noteRequest(const char* name) {
  if (firstRequest.empty()) firstRequest = name;
  return nullptr;
}

#if defined(_WIN32)
void* load(const char* file) { return LoadLibraryA(file); }
void* find(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}
void unload(void* library) { FreeLibrary(static_cast<HMODULE>(library)); }
std::string lastError() { return "error " + std::to_string(GetLastError()); }
#else
void* load(const char* file) { return dlopen(file, RTLD_NOW); }
void* find(void* library, const char* name) { return dlsym(library, name); }
void unload(void* library) { dlclose(library); }
std::string lastError() { return dlerror(); }
#endif

}  // namespace

std::string firstRequestOf(const char* libraryFile) {
  void* library = load(libraryFile);
  void* entry = library ? find(library, "earshot_init") : nullptr;
  if (!entry) throw std::runtime_error("cannot load the library: " + lastError());
  GDExtensionInitialization initialization{};
  const bool hasStarted =
      reinterpret_cast<GDExtensionInitializationFunction>(entry)(noteRequest, nullptr, &initialization);
  unload(library);
  if (hasStarted) throw std::runtime_error("the library started with no Godot");
  return firstRequest;
}

}  // namespace earshot::self_test
