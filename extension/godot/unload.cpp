// Destroys the library's static objects when Godot unloads it on Linux.
//
// Zig links a library without the usual closing code. They would then be destroyed when the process exits, long after
// Godot has unloaded their destructors.
#if defined(__linux__)

extern "C" void __cxa_finalize(void* library);
extern "C" __attribute__((visibility("hidden"))) void* __dso_handle;

[[gnu::destructor]] static void destroyStaticObjects() { __cxa_finalize(&__dso_handle); }

#endif
