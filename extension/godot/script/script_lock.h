// The lock that lets one thread at a time run the scripts that Godot calls.
//
// A call from a script to Godot (a CallOut) may run the game's code, or wait for a thread that needs a script. Holding
// the lock throughout could deadlock. So the lock is marked as unattended during the call, and a waiting thread takes
// it over if the call lasts long. A call thus costs one atomic exchange, and scripts whose calls return promptly never
// interleave.
#pragma once

#include <atomic>
#include <cstdint>
#include <thread>

namespace earshot::bridge {

// A thread, from when it enters a script until it has left the outermost.
class ScriptThread {
 public:
  ScriptThread(const ScriptThread&) = delete;
  ScriptThread& operator=(const ScriptThread&) = delete;

  // Null unless the calling thread has the lock and is not in a call to Godot. It neither locks nor allocates.
  static ScriptThread* running() {
    return runner_.load(std::memory_order_relaxed) == std::this_thread::get_id() ? holder_ : nullptr;
  }

  void lock();
  void unlock();
  void beginCallOut();
  void endCallOut();

 protected:
  ScriptThread() = default;
  ~ScriptThread() = default;

  // Moves this thread's half-finished calls out of the script engines, and back. Any thread may do the first.
  virtual void suspend() = 0;
  virtual void resume() = 0;

 private:
  static inline std::atomic<std::thread::id> runner_;
  static inline ScriptThread* holder_ = nullptr;

  const std::thread::id id_ = std::this_thread::get_id();
  // The number of the call in which it has left the lock unattended. Zero if it has unlocked instead.
  uint64_t callOut_ = 0;
  // Once it has kept a thread waiting, it unlocks for each call, since it may be polling for that thread's work.
  bool isContended_ = false;
};

// Other threads may run scripts while one of these lives. Never in a finalizer.
class CallOut {
 public:
  CallOut() {
    if (thread_) thread_->beginCallOut();
  }
  CallOut(const CallOut&) = delete;
  CallOut& operator=(const CallOut&) = delete;
  ~CallOut() {
    if (thread_) thread_->endCallOut();
  }

 private:
  ScriptThread* const thread_ = ScriptThread::running();
};

}  // namespace earshot::bridge
