// Blends one batch into an echogram, each span of time with its own weight, and keeps count of how noisy each span is.
#pragma once

#include <bit>

#include "propagation/reverb/echogram.h"

namespace earshot::rays {

inline constexpr size_t kEchogramSpansSize = layout::EchogramSpan::count * layout::EchogramSpan::stride;

class EchogramAverage {
 public:
  static constexpr int kSpans = layout::EchogramSpan::count;

  // `spans` are rows of layout::EchogramSpan. It makes room for the batch at once.
  EchogramAverage(std::span<double> echogram, std::span<double> spans);

  // It is `kSpans` beyond the end of the echogram.
  static int spanAt(double lateSeconds) {
    // So the span is the exponent of a square.
    static_assert(layout::Echogram::binsPerDoubling == 2 * layout::EchogramSpan::bins);
    const float ratio = 1 + std::max(0.f, static_cast<float>(lateSeconds)) / kFirstBinSeconds;
    return std::min((std::bit_cast<int32_t>(ratio * ratio) >> 23) - 127, kSpans);
  }
  double shareOf(int span) const { return spans_[span * layout::EchogramSpan::stride + layout::EchogramSpan::share]; }
  bool takes(int span) const { return span < kSpans && shareOf(span) > 0; }
  // Nothing that comes sooner is taken.
  double firstSecondsTaken() const;

  // What one ray brings to a span must be added in a row, since it counts as one sample.
  void add(int span, int32_t ray, double lateSeconds, const Octaves& energy, const Vec3& arrival, bool isAirborne);
  void finish();

 private:
  struct Sample {
    int32_t ray = -1;
    Octaves energy;
  };

  double* rowOf(int span) { return &spans_[span * layout::EchogramSpan::stride]; }
  void closeSample(int span);

  std::span<double> echogram_, spans_;
  std::array<Sample, kSpans> open_;
};

}  // namespace earshot::rays
