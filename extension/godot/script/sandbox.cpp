// Times a game's calls, schedules its garbage collection, and tracks rejected promises.
#include "godot/script/sandbox.h"

#include <algorithm>

#include "godot/script/exceptions.h"

namespace earshot::bridge {
namespace {

// In seconds. One slow call to Godot, such as a load or a debugger's break, counts for no more than this. Chosen by
// hand: larger blames a script for Godot's time, and smaller is slow to stop a loop of slow calls.
constexpr std::chrono::duration<double> kLongestStep{0.1};
// With less than this to spare, QuickJS may have had no room for the error or its message, and throws null or a bare
// InternalError. Chosen by hand: larger may report a script's own `throw null` as a lack of memory.
constexpr size_t kNearlyFullBytes = 64 * 1024;
// Between garbage collections of a heap that stays full. Chosen by hand: shorter stalls the game more often, and longer
// leaves garbage in the way.
constexpr std::chrono::seconds kFullCollectionInterval{30};
// The heap counts as full when less than the limit over this is free. Chosen by hand: larger collects more often as the
// limit nears.
constexpr size_t kFullHeapDivisor = 16;
// Reading an error takes memory, so the limit is raised by itself over this meanwhile. Chosen by hand: with too little
// room, the report is empty.
constexpr size_t kReportHeadroomDivisor = 8;

}  // namespace

Sandbox::Sandbox(ScriptEngine& engine, size_t memoryBytes, double timeLimitSeconds,
                 std::function<void(const Fault&)> report)
    : engine_(engine),
      runtime_(JS_GetRuntime(engine.context())),
      memoryBytes_(memoryBytes),
      timeLimit_(timeLimitSeconds),
      report_(std::move(report)),
      stopwatch_{{}, Clock::now()} {
  JS_SetMemoryLimit(runtime_, memoryBytes_);
  JS_SetInterruptHandler(
      runtime_, [](JSRuntime*, void* self) { return static_cast<int>(static_cast<Sandbox*>(self)->countTime()); },
      this);
  JS_SetHostPromiseRejectionTracker(
      runtime_,
      [](JSContext*, JSValueConst promise, JSValueConst reason, bool isHandled, void* self) {
        static_cast<Sandbox*>(self)->trackRejection(promise, reason, isHandled);
      },
      this);
  engine.reporter = [this](const Value& thrown) { reportThrown(thrown, takeThrowSite(engine_.context())); };
}

Sandbox::~Sandbox() {
  JS_SetInterruptHandler(runtime_, nullptr, nullptr);
  JS_SetHostPromiseRejectionTracker(runtime_, nullptr, nullptr);
  engine_.reporter = nullptr;
}

void Sandbox::beginCall() {
  takeThrowSite(engine_.context());
  stopwatch_ = {{}, Clock::now()};
}

void Sandbox::endCall(const std::function<bool()>& mayRunJobs) {
  while (JS_IsJobPending(runtime_) && !isOverdue() && mayRunJobs()) {
    takeThrowSite(engine_.context());
    engine_.runPendingJob();
  }
  if (!mayRunJobs()) return;
  for (const Rejection& rejection : std::exchange(rejections_, {})) reportThrown(rejection.reason, rejection.site);
  planCollection();
}

// QuickJS schedules its next garbage collection at 1.5 times the memory in use, which may be past the limit.
void Sandbox::planCollection() {
  const size_t threshold = JS_GetGCThreshold(runtime_);
  if (threshold < memoryBytes_) return;
  const size_t inUse = std::min(threshold / 3 * 2, memoryBytes_);
  if (memoryBytes_ - inUse > memoryBytes_ / kFullHeapDivisor)
    return JS_SetGCThreshold(runtime_, (inUse + memoryBytes_) / 2);
  // Collecting a full heap in every call would all but stop the game.
  if (!hasRoom(memoryBytes_ / kFullHeapDivisor) && Clock::now() - lastFullCollection_ < kFullCollectionInterval) return;
  lastFullCollection_ = Clock::now();
  JS_SetGCThreshold(runtime_, 0);
}

bool Sandbox::hasRoom(size_t bytes) {
  void* spare = js_malloc_rt(runtime_, bytes);
  js_free_rt(runtime_, spare);
  return spare != nullptr;
}

bool Sandbox::countTime() {
  const Clock::time_point now = Clock::now();
  stopwatch_.used += std::min<Seconds>(now - std::exchange(stopwatch_.lastCounted, now), kLongestStep);
  return isOverdue();
}

void Sandbox::interruptIfOverdue() {
  if (!countTime()) return;
  JSContext* context = engine_.context();
  JS_ThrowInternalError(context, "interrupted");
  const JSValue error = JS_GetException(context);
  JS_SetUncatchableError(context, error);
  JS_Throw(context, error);
  throw PendingException{};
}

void Sandbox::trackRejection(JSValueConst promise, JSValueConst reason, bool isHandled) {
  JSContext* context = engine_.context();
  if (!isHandled) {
    Value site = takeThrowSite(context);
    // `Promise.reject` throws nothing, but its caller is still on the stack.
    if (site.isNullish() && !JS_IsError(reason)) site = currentSite(context);
    return rejections_.push_back({Value::borrow(context, promise), Value::borrow(context, reason), std::move(site)});
  }
  std::erase_if(rejections_,
                [&](const Rejection& it) { return JS_VALUE_GET_PTR(it.promise.raw()) == JS_VALUE_GET_PTR(promise); });
}

void Sandbox::reportThrown(const Value& thrown, const Value& site) {
  const bool isNearlyFull = !hasRoom(kNearlyFullBytes);
  JS_SetMemoryLimit(runtime_, memoryBytes_ + memoryBytes_ / kReportHeadroomDivisor);
  Fault fault{"error", textOfThrown(thrown), stackOfThrown(thrown, site)};
  JS_SetMemoryLimit(runtime_, memoryBytes_);
  const bool hadNoRoom = isNearlyFull && (JS_IsNull(thrown.raw()) || fault.message.starts_with("InternalError"));
  if (hadNoRoom || fault.message.starts_with("InternalError: out of memory")) fault.kind = "memory";
  if (isOverdue()) fault.kind = "time";
  report_(fault);
}

}  // namespace earshot::bridge
