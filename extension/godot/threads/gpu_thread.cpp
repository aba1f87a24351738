// Hands GPU jobs to their thread, and waits for each with a timeout.
#include "godot/threads/gpu_thread.h"

#include <condition_variable>
#include <future>
#include <thread>

#include "godot/threads/gpu_compute.h"

namespace earshot::bridge {
namespace {

class GpuThread final : public rays::RayDevice {
 public:
  // A job that takes longer than `timeout` counts as a failure.
  explicit GpuThread(std::chrono::milliseconds timeout) : timeout_(timeout), thread_([this] { serve(); }) {}

  ~GpuThread() override {
    post({});
    thread_.join();
  }

  // Throws what went wrong with the start.
  bool isOpen(bool waits) const {
    if (!waits && opened_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    opened_.get();
    return true;
  }

  rays::GpuResult trace(std::shared_ptr<const rays::World> world, const rays::GpuJob& job) override {
    isOpen(true);
    Task task([this, world, job](GpuCompute& compute) {
      rays::GpuResult result = compute.trace(*world, job);
      sentMeshes = compute.sentMeshes();
      return result;
    });
    std::future<rays::GpuResult> future = task.get_future();
    post(std::move(task));
    if (future.wait_for(timeout_) != std::future_status::ready)
      throw std::runtime_error("the device did not answer in time");
    rays::GpuResult result = future.get();
    segmentCount +=
        std::ranges::count_if(result.segments, [](const rays::GpuSegment& segment) { return segment.flags != 0; });
    return result;
  }

  size_t segmentCount = 0;
  std::atomic<size_t> sentMeshes = 0;

 private:
  // An empty one ends the thread.
  using Task = std::packaged_task<rays::GpuResult(GpuCompute&)>;

  void post(Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    changed_.notify_one();
  }

  Task nextTask() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !tasks_.empty(); });
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

  void serve() {
    GpuCompute compute;
    try {
      compute.open();
      opening_.set_value();
    } catch (const std::exception&) {
      opening_.set_exception(std::current_exception());
    }
    for (Task task = nextTask(); task.valid(); task = nextTask()) task(compute);
  }

  const std::chrono::milliseconds timeout_;
  std::promise<void> opening_;
  std::shared_future<void> opened_ = opening_.get_future();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  std::thread thread_;
};

constexpr ScriptFunction kFunctions[] = {
    {"openDevice",
     [](ScriptCall& call) {
       call.returnHandle(std::make_shared<GpuThread>(std::chrono::milliseconds(call.integer(0))));
     }},
    {"isDeviceOpen",
     [](ScriptCall& call) { call.returnNumber(call.handle<GpuThread>(0)->isOpen(call.integer(1) != 0)); }},
    {"tracedSegments",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<GpuThread>(0)->segmentCount)); }},
    {"sentMeshes",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<GpuThread>(0)->sentMeshes)); }},
};

}  // namespace

void installGpu(ScriptEngine& engine) { engine.define(kFunctions); }

}  // namespace earshot::bridge
