#include "bridge/main_script.h"

#include <mutex>

namespace earshot::bridge {
namespace {

std::recursive_mutex mutex;
MainScript* current = nullptr;
int depth = 0;
std::vector<Variant> released;

void dropReleased() {
  while (!released.empty()) {
    std::vector<Variant> dropped;
    dropped.swap(released);
  }
}

}  // namespace

Pinned::Pinned(Value pinned) : value(std::move(pinned)) { current->pinned_.insert(this); }

Pinned::~Pinned() {
  MainScript::enter([this] {
    current->pinned_.erase(this);
    value = {};
  });
}

void MainScript::create() {
  const std::lock_guard lock(mutex);
  current = new MainScript;
}

void MainScript::destroy() {
  const std::lock_guard lock(mutex);
  MainScript* script = std::exchange(current, nullptr);
  if (!script) return;
  for (Pinned* pinned : script->pinned_) pinned->value = {};
  delete script;
  dropReleased();
}

bool MainScript::enter(const std::function<void()>& body) {
  const std::lock_guard lock(mutex);
  if (!current) return false;
  // QuickJS remembers where its stack is, and this may be another thread's.
  if (depth++ == 0) JS_UpdateStackTop(JS_GetRuntime(current->engine.context()));
  const bool succeeded = current->engine.attempt(body);
  if (depth == 1) dropReleased();
  --depth;
  return succeeded;
}

MainScript& MainScript::get() { return *current; }

void MainScript::releaseLater(Variant value) { released.push_back(std::move(value)); }

}  // namespace earshot::bridge
