// Maps the game time of a voice's tap tables to audio time.
#pragma once

#include <limits>

namespace earshot::dsp {

// The offset between the two clocks is only seen through the jitter of the tables' arrival, so it is followed slowly.
class TableClock {
 public:
  double audioSeconds(double tableSeconds, double nowSeconds);

 private:
  double offsetSeconds_ = std::numeric_limits<double>::quiet_NaN();
  double lastTableSeconds_ = 0;
};

}  // namespace earshot::dsp
