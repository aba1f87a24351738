// The memory limit and the watchdog of a game's script engine, and the reports of what it throws.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include "godot/script/script_engine.h"

namespace earshot::bridge {

class Sandbox {
 public:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  // Of one thread's call.
  struct Stopwatch {
    Seconds used{};
    Clock::time_point lastCounted;
  };

  struct Fault {
    // "error", "memory" or "time".
    const char* kind;
    std::string message;
    std::string stack;
  };

  Sandbox(ScriptEngine& engine, size_t memoryBytes, double timeLimitSeconds, std::function<void(const Fault&)> report);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  void beginCall();
  // Runs pending promise jobs, in what is left of the call's time and while `mayRunJobs`.
  void endCall(const std::function<bool()>& mayRunJobs);
  void swapStopwatch(Stopwatch& other) { std::swap(stopwatch_, other); }
  // True from when the call has used up its time until the next one begins.
  bool isOverdue() const { return stopwatch_.used > timeLimit_; }
  // A loop of slow calls to Godot runs few instructions, so QuickJS alone would notice it late.
  void interruptIfOverdue();

 private:
  struct Rejection {
    Value promise;
    Value reason;
    Value site;
  };

  bool countTime();
  void planCollection();
  bool hasRoom(size_t bytes);
  void trackRejection(JSValueConst promise, JSValueConst reason, bool isHandled);
  void reportThrown(const Value& thrown, const Value& site);

  ScriptEngine& engine_;
  JSRuntime* const runtime_;
  const size_t memoryBytes_;
  const Seconds timeLimit_;
  const std::function<void(const Fault&)> report_;
  Stopwatch stopwatch_;
  Clock::time_point lastFullCollection_;
  std::vector<Rejection> rejections_;
};

}  // namespace earshot::bridge
