// Hands the script lock from a thread that is in a long call to Godot to one that waits.
#include "godot/script/script_lock.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace earshot::bridge {
namespace {

using Clock = std::chrono::steady_clock;

// A call that lasts this long is assumed to be waiting for another thread. Chosen by hand: shorter interleaves scripts
// more often, and longer stalls the waiting thread.
constexpr std::chrono::milliseconds kLongCall{1};
// After this, the lock is taken over during any call, since a loop of short calls may be polling. Chosen by hand, with
// the same trade.
constexpr std::chrono::milliseconds kLongestWait{50};

// Guards the change of holder.
std::mutex mutex;
std::condition_variable unlocked;
// The number of the call that the holder is in, or zero. Whoever exchanges it for zero has the lock.
std::atomic<uint64_t> unattended = 0;
uint64_t callOuts = 0;

bool claim(uint64_t callOut) { return callOut != 0 && unattended.compare_exchange_strong(callOut, 0); }

}  // namespace

void ScriptThread::lock() {
  std::unique_lock guard(mutex);
  const Clock::time_point start = holder_ ? Clock::now() : Clock::time_point();
  for (uint64_t lastSeen = 0; holder_;) {
    const uint64_t callOut = unattended.load();
    if ((callOut == lastSeen || Clock::now() - start > kLongestWait) && claim(callOut)) {
      holder_->isContended_ = true;
      holder_->suspend();
      break;
    }
    lastSeen = callOut;
    unlocked.wait_for(guard, kLongCall, [] { return !holder_; });
  }
  holder_ = this;
  runner_.store(id_, std::memory_order_relaxed);
}

void ScriptThread::unlock() {
  const std::lock_guard guard(mutex);
  runner_.store({}, std::memory_order_relaxed);
  holder_ = nullptr;
  unlocked.notify_one();
}

void ScriptThread::beginCallOut() {
  if (isContended_) {
    callOut_ = 0;
    suspend();
    return unlock();
  }
  callOut_ = ++callOuts;
  runner_.store({}, std::memory_order_relaxed);
  unattended.store(callOut_, std::memory_order_release);
}

void ScriptThread::endCallOut() {
  if (claim(callOut_)) return runner_.store(id_, std::memory_order_relaxed);
  lock();
  resume();
}

}  // namespace earshot::bridge
