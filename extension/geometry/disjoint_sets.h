// Items that are joined into groups, one pair at a time.
#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace earshot::rays {

class DisjointSets {
 public:
  explicit DisjointSets(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }
  int32_t find(int32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void join(int32_t a, int32_t b) { parents_[find(a)] = find(b); }

 private:
  std::vector<int32_t> parents_;
};

}  // namespace earshot::rays
