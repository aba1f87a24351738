#include "godot/script/realm.h"

#include <chrono>
#include <optional>
#include <thread>

namespace earshot::bridge {
namespace {

// Godot's main thread has 8 MB on every system.
constexpr size_t kMainStackBytes = 2 << 20;

std::thread::id mainThread;
Realm* realms[2] = {};
Realm* current = nullptr;

Realm*& realmOf(Owner owner) { return realms[static_cast<int>(owner)]; }
bool isMainThread() { return std::this_thread::get_id() == mainThread; }

// One thread's calls into both engines. They share the lock, since each calls the other through Godot.
class Caller final : public ScriptThread {
 public:
  static inline thread_local Caller* ofThisThread = nullptr;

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

// Has the lock for as long as it lives, whether the thread is new to the scripts, called back by Godot, or running.
class Locked {
 public:
  Locked() {
    if (Caller::ofThisThread) {
      isCalledBack_ = !ScriptThread::running();
      if (isCalledBack_) caller().endCallOut();
    } else {
      Caller::ofThisThread = &outermost_.emplace();
      caller().lock();
    }
  }
  // What the caller has released is dropped with it, once the lock is free.
  ~Locked() {
    if (isCalledBack_) caller().beginCallOut();
    if (outermost_) std::exchange(Caller::ofThisThread, nullptr)->unlock();
  }

  Caller& caller() const { return *Caller::ofThisThread; }

 private:
  std::optional<Caller> outermost_;
  bool isCalledBack_ = false;
};

}  // namespace

Pinned::Pinned(Value pinned) : owner(current->owner), value(std::move(pinned)) { current->pinned_.insert(this); }

Pinned::~Pinned() {
  Realm::enter(owner, [this] {
    current->pinned_.erase(this);
    current->stopped_.erase(this);
    value = {};
  });
}

void Pinned::runUnlessStopped(const std::function<void()>& body) const {
  const Locked locked;
  Realm* const& realm = realmOf(owner);
  if (!realm || realm->stopped_.contains(this)) return;
  body();
  // The call may have freed its own object.
  if (realm && realm->sandbox && realm->sandbox->isOverdue() && realm->pinned_.contains(const_cast<Pinned*>(this)))
    realm->stopped_.insert(this);
}

Realm::Realm(Owner whose) : owner(whose) { JS_SetRuntimeOpaque(JS_GetRuntime(engine.context()), this); }

void Realm::create(Owner owner) {
  const Locked locked;
  mainThread = std::this_thread::get_id();
  realmOf(owner) = new Realm(owner);
}

void Realm::destroy(Owner owner) {
  const Locked locked;
  while (realmOf(owner) && realmOf(owner)->callers_ > 0) {
    const CallOut callOut;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  Realm* realm = std::exchange(realmOf(owner), nullptr);
  if (!realm) return;
  for (Pinned* pinned : realm->pinned_) pinned->value = {};
  delete realm;
}

bool Realm::enter(Owner owner, const std::function<void()>& body) {
  const Locked locked;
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
  // What the main thread's promises have made ready may touch the scene tree, and is left to that thread.
  if (sandbox) sandbox->endCall([this] { return isMainThread() || !isMainThreadInside_; });
  if (isMainThread()) isMainThreadInside_ = false;
  --callers_;
}

Realm& Realm::get() { return *current; }

void Realm::releaseLater(Variant value) {
  if (Caller::ofThisThread) Caller::ofThisThread->released.push_back(std::move(value));
}

}  // namespace earshot::bridge
