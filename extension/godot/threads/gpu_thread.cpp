#include "godot/threads/gpu_thread.h"

#include <condition_variable>
#include <future>
#include <thread>

#include "godot/threads/gpu_compute.h"

namespace earshot::bridge {
namespace {

class GpuThread final : public rays::RayDevice {
 public:
  // An errand that takes longer than `patience` counts as a failure.
  explicit GpuThread(std::chrono::milliseconds patience) : patience_(patience), thread_([this] { serve(); }) {}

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

  rays::Walked walk(std::shared_ptr<const rays::World> world, const rays::Errand& errand) override {
    isOpen(true);
    Job job([this, world, errand](Compute& compute) {
      rays::Walked walked = compute.walk(*world, errand);
      sentMeshes = compute.sentMeshes();
      return walked;
    });
    std::future<rays::Walked> result = job.get_future();
    post(std::move(job));
    if (result.wait_for(patience_) != std::future_status::ready)
      throw std::runtime_error("the device did not answer in time");
    rays::Walked walked = result.get();
    legCount += std::ranges::count_if(walked.legs, [](const rays::WalkedLeg& leg) { return leg.flags != 0; });
    return walked;
  }

  size_t legCount = 0;
  std::atomic<size_t> sentMeshes = 0;

 private:
  // An empty one ends the thread.
  using Job = std::packaged_task<rays::Walked(Compute&)>;

  void post(Job job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    changed_.notify_one();
  }

  Job nextJob() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !jobs_.empty(); });
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  void serve() {
    Compute compute;
    try {
      compute.open();
      opening_.set_value();
    } catch (const std::exception&) {
      opening_.set_exception(std::current_exception());
    }
    for (Job job = nextJob(); job.valid(); job = nextJob()) job(compute);
  }

  const std::chrono::milliseconds patience_;
  std::promise<void> opening_;
  std::shared_future<void> opened_ = opening_.get_future();
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::thread thread_;
};

constexpr ScriptFunction kFunctions[] = {
    {"openDevice",
     [](ScriptCall& call) {
       call.returnHandle(std::make_shared<GpuThread>(std::chrono::milliseconds(call.integer(0))));
     }},
    {"isDeviceOpen",
     [](ScriptCall& call) { call.returnNumber(call.handle<GpuThread>(0)->isOpen(call.integer(1) != 0)); }},
    {"walkedLegs",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<GpuThread>(0)->legCount)); }},
    {"sentMeshes",
     [](ScriptCall& call) { call.returnNumber(static_cast<double>(call.handle<GpuThread>(0)->sentMeshes)); }},
};

}  // namespace

void installGpu(ScriptEngine& engine) { engine.define(kFunctions); }

}  // namespace earshot::bridge
