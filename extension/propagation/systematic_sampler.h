// Systematic sampling (Kitagawa): picks items in proportion to their weights, in one pass and with one random number.
// queries/resampler.h lists its picks in advance instead, without branches, since a query resamples at every bounce.
#pragma once

#include <cmath>

namespace earshot::rays {

class SystematicSampler {
 public:
  // For about `count` picks among weights that add up to `total`. `phase` is from 0 up to 1.
  SystematicSampler(double total, double count, double phase) : step_(total / count), accumulated_(step_ * phase) {}

  // Takes the next item. Returns the weight that it stands for, which is 0 where it is not picked.
  double pick(double weight) {
    accumulated_ += weight;
    if (accumulated_ < step_ || weight == 0) return 0;
    const double picked = std::floor(accumulated_ / step_) * step_;
    accumulated_ -= picked;
    return picked;
  }

  // Passes over a run of items of this total weight, if none of them would be picked.
  bool skip(double weight) {
    if (!(accumulated_ + weight < step_)) return false;
    accumulated_ += weight;
    return true;
  }

 private:
  double step_, accumulated_;
};

}  // namespace earshot::rays
