// The limits on a game's script engine: its memory, and the time that one call into it may take.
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

  Sandbox(ScriptEngine& engine, size_t memoryBytes, double patienceSeconds, std::function<void(const Fault&)> report);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  void beginCall();
  // Runs what the call's promises have made ready, in what is left of its time and while `mayRunJobs`.
  void endCall(const std::function<bool()>& mayRunJobs);
  void swapStopwatch(Stopwatch& other) { std::swap(stopwatch_, other); }
  // True from when the call has used up its time until the next one begins.
  bool isOverdue() const { return stopwatch_.used > patience_; }
  // A loop of slow calls to Godot runs few instructions, so QuickJS alone would notice it late.
  void breakOffIfOverdue();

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
  const Seconds patience_;
  const std::function<void(const Fault&)> report_;
  Stopwatch stopwatch_;
  Clock::time_point lastFullSearch_;
  std::vector<Rejection> rejections_;
};

}  // namespace earshot::bridge
