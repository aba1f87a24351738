#include "bridge/realm.h"

#include <mutex>
#include <thread>

namespace earshot::bridge {
namespace {

// Godot's main thread has 8 MB on every system.
constexpr size_t kMainStackBytes = 2 << 20;

struct CountingMutex {
  void lock() {
    inner.lock();
    ++holds;
  }
  void unlock() {
    --holds;
    inner.unlock();
  }

  std::recursive_mutex inner;
  int holds = 0;
};

// One for both, since each calls the other through Godot.
CountingMutex mutex;
std::thread::id mainThread;
// The main thread is in the middle of a script, and waits in Godot.
bool isWaiting = false;
Realm* realms[2] = {};
Realm* current = nullptr;
std::vector<Variant> released;

Realm*& realmOf(Owner owner) { return realms[static_cast<int>(owner)]; }

void dropReleased() {
  while (!released.empty()) {
    std::vector<Variant> dropped;
    dropped.swap(released);
  }
}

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
  const std::lock_guard lock(mutex);
  Realm* realm = realmOf(owner);
  if (!realm || realm->stopped_.contains(this)) return;
  body();
  // The call may have freed its own object.
  if (realm->sandbox && realm->sandbox->isOverdue() && realm->pinned_.contains(const_cast<Pinned*>(this)))
    realm->stopped_.insert(this);
}

Realm::Realm(Owner whose) : owner(whose) { JS_SetRuntimeOpaque(JS_GetRuntime(engine.context()), this); }

void Realm::create(Owner owner) {
  const std::lock_guard lock(mutex);
  mainThread = std::this_thread::get_id();
  realmOf(owner) = new Realm(owner);
}

void Realm::destroy(Owner owner) {
  const std::lock_guard lock(mutex);
  Realm* realm = std::exchange(realmOf(owner), nullptr);
  if (!realm) return;
  for (Pinned* pinned : realm->pinned_) pinned->value = {};
  delete realm;
  dropReleased();
}

bool Realm::enter(Owner owner, const std::function<void()>& body) {
  const std::lock_guard lock(mutex);
  Realm* realm = realmOf(owner);
  if (!realm) return false;
  Realm* const outer = std::exchange(current, realm);
  const bool isOutermost = realm->depth_++ == 0;
  if (isOutermost) realm->adoptStack();
  if (isOutermost && realm->sandbox && !isWaiting) realm->sandbox->beginCall();
  const bool succeeded = realm->engine.attempt(body);
  if (isOutermost && realm->sandbox && !isWaiting) realm->sandbox->endCall();
  if (!outer) dropReleased();
  --realm->depth_;
  current = outer;
  return succeeded;
}

// QuickJS remembers where its stack is, and this may be another thread's.
void Realm::adoptStack() const {
  JSRuntime* runtime = JS_GetRuntime(engine.context());
  JS_UpdateStackTop(runtime);
  if (isGame())
    JS_SetMaxStackSize(runtime, std::this_thread::get_id() == mainThread ? kMainStackBytes : kScriptStackBytes);
}

// Only one thread ever lets go, and only once, so that calls into an engine still end in the reverse of their order.
void Realm::whileUnlocked(const std::function<void()>& wait) {
  if (isWaiting || std::this_thread::get_id() != mainThread) return wait();
  struct Absence {
    Absence() {
      isWaiting = true;
      for (int owner = 0; owner < 2; ++owner) depths[owner] = std::exchange(realms[owner]->depth_, 0);
      for (int hold = 0; hold < holds; ++hold) mutex.unlock();
    }
    ~Absence() {
      for (int hold = 0; hold < holds; ++hold) mutex.lock();
      for (int owner = 0; owner < 2; ++owner) {
        realms[owner]->depth_ = depths[owner];
        realms[owner]->adoptStack();
      }
      isWaiting = false;
    }
    const int holds = mutex.holds;
    int depths[2] = {};
  };
  const Absence absence;
  wait();
}

Realm& Realm::get() { return *current; }

void Realm::releaseLater(Variant value) { released.push_back(std::move(value)); }

}  // namespace earshot::bridge
