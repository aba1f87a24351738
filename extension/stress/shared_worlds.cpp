// Two threads solve sounds against the newest snapshot, while a third builds new worlds.
#include <atomic>
#include <mutex>
#include <thread>

#include "stress/levels.h"
#include "stress/solver.h"

namespace earshot::stress {
namespace {

constexpr int kWorlds = 40;
constexpr int kSoundsPerWorld = 8;

class SnapshotMailbox {
 public:
  template <typename Change>
  void post(const Change& change) {
    const std::lock_guard lock(mutex_);
    change(newest_);
  }
  Snapshot read() {
    const std::lock_guard lock(mutex_);
    return newest_;
  }

 private:
  std::mutex mutex_;
  Snapshot newest_;
};

void runThreads(uint32_t seed, bool isBroken, Counts& counts) {
  Random random(seed);
  Level level(random, isBroken);
  Solver solvers[] = {Solver(2 * seed), Solver(2 * seed + 1)};
  SnapshotMailbox mailbox;
  mailbox.post([&](Snapshot& first) { first = solvers[0].trace({level.edit(), nullptr, nullptr}); });

  std::atomic<int> ticks = 0;
  const auto listen = [&](Solver& solver) {
    while (ticks.fetch_add(1, std::memory_order_relaxed) < kWorlds) {
      const Snapshot traced = solver.trace(mailbox.read());
      mailbox.post([&](Snapshot& newest) { newest = {newest.world, traced.rays, traced.chains, traced.listener}; });
      const Snapshot seen = mailbox.read();
      for (int sound = 0; sound < kSoundsPerWorld; ++sound) solver.solve(seen);
    }
  };
  {
    const std::jthread main(listen, std::ref(solvers[0])), simulation(listen, std::ref(solvers[1]));
    for (int built = 0; built < kWorlds; ++built) {
      while (ticks.load(std::memory_order_relaxed) <= built) std::this_thread::sleep_for(std::chrono::milliseconds(1));
      const Handle world = level.edit();
      mailbox.post([&](Snapshot& newest) { newest.world = world; });
    }
  }
  for (const Solver& solver : solvers) {
    for (const auto& [name, times] : solver.counts) counts[name] += times;
  }
}

}  // namespace

Counts shareWorlds(const Setup& setup) {
  Counts counts;
  for (const bool isBroken : {false, true}) runThreads(setup.seed, isBroken, counts);
  return counts;
}

}  // namespace earshot::stress
