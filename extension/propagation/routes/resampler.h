// Systematic resampling (Kitagawa): picks in proportion to weights, with one random number for all.
#pragma once

#include <span>
#include <vector>

#include "geometry/sampling.h"

namespace earshot::rays {

class Resampler {
 public:
  explicit Resampler(Random& random) : random_(random) {}

  struct Pick {
    uint32_t index;
    // How often it is picked, and how often it would be on average.
    int32_t times;
    float expected;
  };

  // About `count` picks among the indices below `size`. They last until the next call.
  template <typename Weigh>
  std::span<const Pick> pick(size_t size, double count, const Weigh& weigh) {
    if (picks_.size() < size) picks_.resize(size);
    double total = 0;
    for (size_t index = 0; index < size; ++index) total += picks_[index].expected = static_cast<float>(weigh(index));
    if (!(total > 1e-30 && std::isfinite(total))) return {};
    const double perWeight = count / total;
    double sum = random_.next();
    size_t kept = 0;
    // Each is written, and only a picked one is kept, which takes no branch.
    for (uint32_t index = 0, before = 0; index < size; ++index) {
      const double expected = picks_[index].expected * perWeight;
      const auto after = static_cast<uint32_t>(sum += expected);
      picks_[kept] = {index, static_cast<int32_t>(after - before), static_cast<float>(expected)};
      kept += after != before;
      before = after;
    }
    return {picks_.data(), kept};
  }

  // At most `count` of the items, by weight and none twice. `take` gets each, and one over its chance.
  template <typename Items, typename Weigh, typename Take>
  void pickOnce(const Items& items, double count, const Weigh& weigh, const Take& take) {
    for (const Pick& it : pick(items.size(), count, [&](size_t index) { return weigh(items[index]); }))
      take(items[it.index], 1 / std::min(it.expected, 1.f));
  }

 private:
  Random& random_;
  std::vector<Pick> picks_;
};

}  // namespace earshot::rays
