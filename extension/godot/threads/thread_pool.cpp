// Runs kernel calls as jobs on two worker threads.
#include "godot/threads/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "godot/threads/free_pages.h"
#include "godot/threads/message.h"
#include "godot/threads/thread_priority.h"

namespace earshot::bridge {
namespace {

// How far the workers give way to the game's threads, on Linux. Chosen by hand. More makes a level slower to be heard
// on a busy machine.
constexpr int kNiceness = 4;

// One call of a kernel that returns a handle, with its own copy of the arguments.
class Job final : public Shared, private ScriptCall {
 public:
  Job(const ScriptFunction& kernel, Message::List arguments) : kernel_(kernel), arguments_(std::move(arguments)) {}

  void run() {
    try {
      kernel_.run(*this);
    } catch (const std::exception& error) {
      failure_ = error.what();
    }
    arguments_.clear();
    isDone_.store(true, std::memory_order_release);
  }

  // Null until it is done. Throws what the kernel threw.
  std::shared_ptr<Shared> result() const {
    if (!isDone_.load(std::memory_order_acquire)) return nullptr;
    if (!result_) throw std::runtime_error(std::string(kernel_.name) + ": " + failure_);
    return result_;
  }

 private:
  template <typename T>
  T& argument(int index) {
    T* value = index < std::ssize(arguments_) ? std::get_if<T>(&arguments_[index].content) : nullptr;
    if (!value) refuse(index, "is not of the right kind");
    return *value;
  }

  double number(int index) override { return argument<double>(index); }
  void returnNumber(double) override {}
  void returnHandle(std::shared_ptr<Shared> value) override { result_ = std::move(value); }
  std::shared_ptr<Shared> shared(int index) override { return argument<std::shared_ptr<Shared>>(index); }

  RawArray rawArray(int index, Element element) override {
    auto& given = argument<Message::TypedArray>(index);
    if (given.element != element) refuse(index, "is not a typed array of the right kind");
    return {given.bytes.data(), given.bytes.size() / bytesOf(element)};
  }

  std::vector<std::shared_ptr<Shared>> sharedList(int index) override {
    std::vector<std::shared_ptr<Shared>> list;
    for (const Message& item : argument<Message::List>(index)) {
      const auto* held = std::get_if<std::shared_ptr<Shared>>(&item.content);
      list.push_back(held ? *held : nullptr);
    }
    return list;
  }

  const ScriptFunction& kernel_;
  Message::List arguments_;
  std::shared_ptr<Shared> result_;
  std::string failure_ = "it returned no handle";
  std::atomic<bool> isDone_ = false;
};

class ThreadPool final : public Shared {
 public:
  // Two, so that a small job need not wait behind a huge one.
  ThreadPool() : workers_{std::thread([this] { serve(); }), std::thread([this] { serve(); })} {}

  ~ThreadPool() override {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
  }

  // Each worker has the allocator give its free pages back to the system.
  void returnMemory() {
    const std::lock_guard lock(mutex_);
    ++memoryRequests_;
    changed_.notify_all();
  }

  // A job that nobody holds when its turn comes is not run.
  void add(const std::shared_ptr<Job>& job) {
    const std::lock_guard lock(mutex_);
    jobs_.push_back(job);
    changed_.notify_one();
  }

 private:
  void serve() {
    runInBackground(kNiceness);
    for (int answered = 0;;) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return closing_ || answered != memoryRequests_ || !jobs_.empty(); });
      if (closing_) return;
      if (std::exchange(answered, memoryRequests_) != memoryRequests_) {
        lock.unlock();
        // A large mesh is built with the help of one more thread, whose arena the next new thread takes over.
        std::thread(returnFreePages).join();
        returnFreePages();
        continue;
      }
      const std::shared_ptr<Job> job = jobs_.front().lock();
      jobs_.pop_front();
      lock.unlock();
      if (job) job->run();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::weak_ptr<Job>> jobs_;
  bool closing_ = false;
  int memoryRequests_ = 0;
  std::thread workers_[2];
};

}  // namespace

void installThreadPool(ScriptEngine& engine, std::span<const ScriptFunction> kernels) {
  engine.define("openThreadPool", [&engine](auto) { return engine.wrapHandle(std::make_shared<ThreadPool>()); });
  engine.define("startJob", [&engine, kernels](std::span<const Value> arguments) {
    const std::string name = arguments[1].text();
    const auto kernel = std::ranges::find_if(kernels, [&](const ScriptFunction& each) { return name == each.name; });
    if (kernel == kernels.end()) throw std::invalid_argument("there is no kernel " + name);
    const auto job = std::make_shared<Job>(*kernel, std::get<Message::List>(Message::from(arguments[2]).content));
    engine.handleOf<ThreadPool>(arguments[0])->add(job);
    return engine.wrapHandle(job);
  });
  engine.define("returnMemory", [&engine](std::span<const Value> arguments) {
    engine.handleOf<ThreadPool>(arguments[0])->returnMemory();
    return Value();
  });
  engine.define("jobResult", [&engine](std::span<const Value> arguments) {
    std::shared_ptr<Shared> result = engine.handleOf<Job>(arguments[0])->result();
    return result ? engine.wrapHandle(std::move(result)) : Value();
  });
}

}  // namespace earshot::bridge
