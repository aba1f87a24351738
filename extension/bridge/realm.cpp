#include "bridge/realm.h"

#include <mutex>

namespace earshot::bridge {
namespace {

// One for both, since each calls the other through Godot.
std::recursive_mutex mutex;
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
  // QuickJS remembers where its stack is, and this may be another thread's.
  if (isOutermost) JS_UpdateStackTop(JS_GetRuntime(realm->engine.context()));
  if (isOutermost && realm->sandbox) realm->sandbox->beginCall();
  const bool succeeded = realm->engine.attempt(body);
  if (isOutermost && realm->sandbox) realm->sandbox->endCall();
  if (!outer) dropReleased();
  --realm->depth_;
  current = outer;
  return succeeded;
}

Realm& Realm::get() { return *current; }

void Realm::releaseLater(Variant value) { released.push_back(std::move(value)); }

}  // namespace earshot::bridge
