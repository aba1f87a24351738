#include "bridge/simulation_thread.h"

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "bridge/audio_functions.h"
#include "bridge/embedded.h"
#include "bridge/message.h"
#include "rays/kernels.h"

namespace earshot::bridge {
namespace {

class SimulationThread final : public Shared {
 public:
  SimulationThread() : thread_([this] { serve(); }) {}

  ~SimulationThread() override {
    change([this] { closing_ = true; });
    thread_.join();
  }

  void post(Message request) {
    change([&] { request_ = std::move(request); });
  }

  // A tick that failed replies with an empty message.
  std::optional<Message> take(bool wait) {
    std::unique_lock lock(mutex_);
    if (wait) changed_.wait(lock, [this] { return reply_.has_value(); });
    return std::exchange(reply_, std::nullopt);
  }

 private:
  template <typename Edit>
  void change(const Edit& edit) {
    const std::lock_guard lock(mutex_);
    edit();
    changed_.notify_all();
  }

  std::optional<Message> nextRequest() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || request_.has_value(); });
    return closing_ ? std::nullopt : std::exchange(request_, std::nullopt);
  }

  void serve() {
    ScriptEngine engine;
    engine.define(rays::kernels());
    engine.define(voiceFunctions());
    engine.load(embedded::simulationBundle());
    while (const std::optional<Message> request = nextRequest()) {
      Message reply;
      engine.attempt([&] { reply = Message::from(engine.callHook("tick", {request->rebuild(engine)})); });
      change([&] { reply_ = std::move(reply); });
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Message> request_;
  std::optional<Message> reply_;
  bool closing_ = false;
  std::thread thread_;
};

std::shared_ptr<SimulationThread> threadOf(ScriptEngine& engine, const Value& handle) {
  auto thread = std::dynamic_pointer_cast<SimulationThread>(engine.unwrapHandle(handle));
  if (!thread) throw std::invalid_argument("expected the simulation thread's handle");
  return thread;
}

}  // namespace

void installSimulationThread(ScriptEngine& engine) {
  engine.define("startSimulation", [&engine](auto) { return engine.wrapHandle(std::make_shared<SimulationThread>()); });
  engine.define("postTick", [&engine](auto arguments) {
    threadOf(engine, arguments[0])->post(Message::from(arguments[1]));
    return Value();
  });
  engine.define("takeTick", [&engine](auto arguments) {
    const std::optional<Message> reply = threadOf(engine, arguments[0])->take(arguments[1].truth());
    return reply ? Message{Message::Record{{"reply", *reply}}}.rebuild(engine) : Value();
  });
}

}  // namespace earshot::bridge
