// Enters and leaves the realms under the script lock, with a QuickJS stack for each calling thread.
#include "godot/script/realm.h"

#include <chrono>
#include <optional>
#include <thread>

namespace earshot::bridge {
namespace {

// The stack of a game's scripts on the main thread. Chosen by hand, as a quarter of the 8 MB that Godot's main thread
// has on every system: more allows deeper recursion, and leaves less for Godot's own calls.
constexpr size_t kMainStackBytes = 2 << 20;

std::thread::id mainThread;
Realm* realms[2] = {};
Realm* current = nullptr;

Realm*& realmOf(Owner owner) { return realms[static_cast<int>(owner)]; }
bool isMainThread() { return std::this_thread::get_id() == mainThread; }

// One thread's calls into both engines. They share the lock, since each calls the other through Godot.
class CallingThread final : public ScriptThread {
 public:
  static inline thread_local CallingThread* ofThisThread = nullptr;

  int& depthIn(Owner owner) { return calls_[static_cast<int>(owner)].depth; }

  std::vector<Variant> released;

 private:
  struct Calls {
    int depth = 0;
    ScriptStack stack;
    Sandbox::Stopwatch stopwatch;
  };

  void suspend() override { swapWithEngines(); }
  void resume() override { swapWithEngines(); }

  void swapWithEngines() {
    std::swap(current, entered_);
    for (int owner = 0; owner < 2; ++owner) {
      if (calls_[owner].depth == 0) continue;
      realms[owner]->engine.swapStack(calls_[owner].stack);
      if (realms[owner]->sandbox) realms[owner]->sandbox->swapStopwatch(calls_[owner].stopwatch);
    }
  }

  Calls calls_[2];
  Realm* entered_ = nullptr;
};

// Holds the script lock while it lives, whether the thread is entering the scripts, called back by Godot, or in them.
class ScopedScriptLock {
 public:
  ScopedScriptLock() {
    if (CallingThread::ofThisThread) {
      isCalledBack_ = !ScriptThread::running();
      if (isCalledBack_) caller().endCallOut();
    } else {
      CallingThread::ofThisThread = &outermost_.emplace();
      caller().lock();
    }
  }
  // The Variants given to `releaseLater` are dropped with `outermost_`, once the lock is free.
  ~ScopedScriptLock() {
    if (isCalledBack_) caller().beginCallOut();
    if (outermost_) std::exchange(CallingThread::ofThisThread, nullptr)->unlock();
  }

  CallingThread& caller() const { return *CallingThread::ofThisThread; }

 private:
  std::optional<CallingThread> outermost_;
  bool isCalledBack_ = false;
};

}  // namespace

PinnedValue::PinnedValue(Value pinned) : owner(current->owner), value(std::move(pinned)) {
  current->pinned_.insert(this);
}

PinnedValue::~PinnedValue() {
  Realm::enter(owner, [this] {
    current->pinned_.erase(this);
    current->stopped_.erase(this);
    value = {};
  });
}

void PinnedValue::runUnlessStopped(const std::function<void()>& body) const {
  const ScopedScriptLock locked;
  Realm* const& realm = realmOf(owner);
  if (!realm || realm->stopped_.contains(this)) return;
  body();
  // The call may have freed its own object.
  if (realm && realm->sandbox && realm->sandbox->isOverdue() && realm->pinned_.contains(const_cast<PinnedValue*>(this)))
    realm->stopped_.insert(this);
}

Realm::Realm(Owner whose) : owner(whose) { JS_SetRuntimeOpaque(JS_GetRuntime(engine.context()), this); }

void Realm::create(Owner owner) {
  const ScopedScriptLock locked;
  mainThread = std::this_thread::get_id();
  realmOf(owner) = new Realm(owner);
}

void Realm::destroy(Owner owner) {
  const ScopedScriptLock locked;
  while (realmOf(owner) && realmOf(owner)->callers_ > 0) {
    const CallOut callOut;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  Realm* realm = std::exchange(realmOf(owner), nullptr);
  if (!realm) return;
  for (PinnedValue* pinned : realm->pinned_) pinned->value = {};
  delete realm;
}

bool Realm::enter(Owner owner, const std::function<void()>& body) {
  const ScopedScriptLock locked;
  Realm* realm = realmOf(owner);
  if (!realm) return false;
  Realm* const outer = std::exchange(current, realm);
  int& depth = locked.caller().depthIn(owner);
  if (++depth == 1) realm->beginOutermostCall();
  const bool succeeded = realm->engine.attempt(body);
  if (depth == 1) realm->endOutermostCall();
  --depth;
  current = outer;
  return succeeded;
}

void Realm::beginOutermostCall() {
  ++callers_;
  if (isMainThread()) isMainThreadInside_ = true;
  // QuickJS remembers where its stack is, and this may be another thread's.
  JSRuntime* runtime = JS_GetRuntime(engine.context());
  JS_UpdateStackTop(runtime);
  JS_SetMaxStackSize(runtime, isGame() && isMainThread() ? kMainStackBytes : kScriptStackBytes);
  if (sandbox) sandbox->beginCall();
}

void Realm::endOutermostCall() {
  // The main thread's pending promise jobs may touch the scene tree, so they are left to that thread.
  if (sandbox) sandbox->endCall([this] { return isMainThread() || !isMainThreadInside_; });
  if (isMainThread()) isMainThreadInside_ = false;
  --callers_;
}

Realm& Realm::get() { return *current; }

void Realm::releaseLater(Variant value) {
  if (CallingThread::ofThisThread) CallingThread::ofThisThread->released.push_back(std::move(value));
}

}  // namespace earshot::bridge
