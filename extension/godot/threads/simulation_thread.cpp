// Runs the simulation's script on its own thread, a tick at a time.
#include "godot/threads/simulation_thread.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "bindings/propagation/functions.h"
#include "dsp/mixer/renderer.h"
#include "godot/embedded.h"
#include "godot/script/script_lock.h"
#include "godot/threads/gpu_thread.h"
#include "godot/threads/message.h"
#include "godot/threads/thread_priority.h"

namespace earshot::bridge {
namespace {

// How far the thread gives way to the game's, on Linux. Chosen by hand. More makes ticks later on a busy machine.
constexpr int kNiceness = 8;

constexpr ScriptFunction kVoiceFunctions[] = {
    {"publishTable", [](ScriptCall& call) { call.handle<dsp::Voice>(0)->publish(call.doubles(1)); }},
};

class SimulationThread final : public Shared {
 public:
  // A tick that runs for longer than `timeout` is interrupted.
  explicit SimulationThread(std::chrono::milliseconds timeout) : timeout_(timeout), thread_([this] { serve(); }) {}

  ~SimulationThread() override { stop(); }

  void stop() {
    change([this] { closing_ = true; });
    if (thread_.joinable()) thread_.join();
  }

  void post(Message request) {
    change([&] { request_ = std::move(request); });
  }

  // A tick that failed replies with an empty message.
  std::optional<Message> take(bool wait) {
    // What the tick logs reaches the game's loggers, which may need a script.
    const CallOut callOut;
    std::unique_lock lock(mutex_);
    if (wait) changed_.wait(lock, [this] { return reply_.has_value(); });
    return std::exchange(reply_, std::nullopt);
  }

 private:
  template <typename Edit>
  void change(const Edit& edit) {
    {
      const std::lock_guard lock(mutex_);
      edit();
    }
    changed_.notify_all();
  }

  std::optional<Message> nextRequest() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || request_.has_value(); });
    return closing_ ? std::nullopt : std::exchange(request_, std::nullopt);
  }

  bool mustInterrupt() {
    isInterrupted_ = closing_ || std::chrono::steady_clock::now() > deadline_;
    return isInterrupted_;
  }

  Message runTick(ScriptEngine& engine, const Message& request) {
    Message reply;
    deadline_ = std::chrono::steady_clock::now() + timeout_;
    engine.attempt([&] {
      try {
        reply = Message::from(engine.callHook("tick", {request.rebuild(engine)}));
      } catch (const PendingException&) {
        deadline_ = std::chrono::steady_clock::time_point::max();
        if (!std::exchange(isInterrupted_, false)) throw;
        // The main thread has seen the stall, and tells of it.
        JS_FreeValue(engine.context(), JS_GetException(engine.context()));
      }
    });
    return reply;
  }

  void serve() {
    runInBackground(kNiceness);
    ScriptEngine engine;
    engine.define(rays::kernels());
    engine.define(kVoiceFunctions);
    installGpu(engine);
    engine.load(embedded::simulationBundle());
    JS_SetInterruptHandler(
        JS_GetRuntime(engine.context()),
        [](JSRuntime*, void* self) { return static_cast<int>(static_cast<SimulationThread*>(self)->mustInterrupt()); },
        this);
    while (const std::optional<Message> request = nextRequest()) {
      Message reply = runTick(engine, *request);
      change([&] { reply_ = std::move(reply); });
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Message> request_;
  std::optional<Message> reply_;
  std::atomic<bool> closing_ = false;
  // The simulation thread's own.
  const std::chrono::milliseconds timeout_;
  std::chrono::steady_clock::time_point deadline_;
  bool isInterrupted_ = false;
  std::thread thread_;
};

}  // namespace

void installSimulationThread(ScriptEngine& engine) {
  engine.define("startSimulation", [&engine](std::span<const Value> arguments) {
    return engine.wrapHandle(std::make_shared<SimulationThread>(std::chrono::milliseconds(arguments[0].integer())));
  });
  engine.define("stopSimulation", [&engine](std::span<const Value> arguments) {
    const auto thread = engine.handleOf<SimulationThread>(arguments[0]);
    const CallOut callOut;
    thread->stop();
    return Value();
  });
  engine.define("postTick", [&engine](std::span<const Value> arguments) {
    engine.handleOf<SimulationThread>(arguments[0])->post(Message::from(arguments[1]));
    return Value();
  });
  engine.define("takeTick", [&engine](std::span<const Value> arguments) {
    const std::optional<Message> reply = engine.handleOf<SimulationThread>(arguments[0])->take(arguments[1].truth());
    if (!reply) return Value();
    Value taken(engine.context(), JS_NewObject(engine.context()));
    taken.set("reply", reply->rebuild(engine));
    return taken;
  });
}

}  // namespace earshot::bridge
