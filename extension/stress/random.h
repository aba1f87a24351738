// Seeded random numbers, the same with every standard library.
#pragma once

#include <array>
#include <limits>
#include <random>
#include <span>

namespace earshot::stress {

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  int below(size_t count) { return static_cast<int>(engine_() % count); }
  bool oneIn(int count) { return below(count) == 0; }
  double between(double low, double high) { return low + (high - low) * (engine_() / 0x1p32); }

  template <typename List>
  auto& among(List& list) {
    return list[below(std::size(list))];
  }

  // An extreme value, such as a bug in a game may produce. Each fits a float.
  double extreme() {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    static constexpr double kExtremes[] = {std::numeric_limits<double>::quiet_NaN(),
                                           kInfinity,
                                           -kInfinity,
                                           0,
                                           -1,
                                           1e-40,
                                           1e-9,
                                           9e6,
                                           -9e6,
                                           1e12,
                                           3e38,
                                           -3e38};
    return among(kExtremes);
  }

  template <typename Numbers>
  // Replaces some of the values with extreme ones.
  void corrupt(Numbers&& values, int oneInSoMany) {
    for (auto& value : values) {
      if (oneIn(oneInSoMany)) value = extreme();
    }
  }

 private:
  std::mt19937 engine_;
};

}  // namespace earshot::stress
