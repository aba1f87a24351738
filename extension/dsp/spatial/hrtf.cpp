// Unpacks, checks and resamples an HRTF set, and looks up the measured direction nearest to a given one.
#include "dsp/spatial/hrtf.h"

#include <cstring>
#include <numbers>

#include "dsp/primitives/signal_kernels.h"

namespace earshot::dsp {
namespace {

// Of each face of the cube map of directions. Chosen by hand: a cell spans under 3°. More cells pick the nearest HRIR
// more exactly, and take longer at start-up. It is odd, so that straight ahead is the middle of a cell.
constexpr int kCellsAcross = 41;

class Unpacker {
 public:
  explicit Unpacker(std::span<const uint8_t> packed) : rest_(packed) {}

  float number(float least = -1e3f, float most = 1e3f) {
    float value = 0;
    if (rest_.size() < sizeof value) throw std::invalid_argument("the HRTF set is cut short");
    std::memcpy(&value, rest_.data(), sizeof value);
    rest_ = rest_.subspan(sizeof value);
    if (!(value >= least && value <= most))
      throw std::invalid_argument("the HRTF set is damaged or of another version");
    return value;
  }

 private:
  std::span<const uint8_t> rest_;
};

// Moves a filter to another rate and delays it by any fraction, with a sinc under Hann's window. It is far shorter than
// that of convolution/resample.cpp, since its reach lengthens every HRIR.
class Resampler {
 public:
  Resampler(double fromRate, double toRate)
      : toRate_(toRate), stretch_(toRate / fromRate), lobeFrames_(std::max(stretch_, 1.0)) {
    kernel_[0] = 1;
    for (int i = 1; i < kLobes * kSteps; ++i) {
      const double radians = std::numbers::pi * i / kSteps;
      kernel_[i] = std::sin(radians) / radians * (0.5 + 0.5 * std::cos(radians / kLobes));
    }
  }

  double reachFrames() const { return kLobes * lobeFrames_; }

  Hrtf::Filter read(Unpacker& packed, int frames, int latencyFrames) const {
    const double startFrame = latencyFrames + packed.number(-kHrtfLeadSeconds, 0.005f) * toRate_;
    Hrtf::Filter filter;
    filter.delayFrames = static_cast<int>(std::ceil(startFrame - reachFrames()));
    const double span = (frames - 1) * stretch_ + 2 * reachFrames();
    filter.taps.resize(static_cast<int>(std::ceil(span / kFilterStep)) * kFilterStep);
    for (int frame = 0; frame < frames; ++frame) {
      const double value = packed.number() / lobeFrames_;
      const double middle = startFrame - filter.delayFrames + frame * stretch_;
      const int end = std::min<int>(std::ceil(middle + reachFrames()), filter.taps.size());
      for (int tap = std::max<int>(0, std::ceil(middle - reachFrames())); tap < end; ++tap) {
        filter.taps[tap] += value * kernel_[static_cast<int>(std::abs(tap - middle) / lobeFrames_ * kSteps + 0.5)];
      }
    }
    return filter;
  }

 private:
  // Of the sinc, to each side. Chosen by hand: more keep more treble, but lengthen every HRIR and add latency.
  static constexpr int kLobes = 6;
  // Table entries for each lobe. Chosen by hand: more make a delay more exact, and take longer at start-up.
  static constexpr int kSteps = 1024;
  double toRate_;
  double stretch_;
  double lobeFrames_;
  std::array<float, kLobes * kSteps + 1> kernel_{};
};

}  // namespace

void Hrtf::Filter::filter(const float* in, float* out) const {
  signalKernels().filter(in - delayFrames, taps.data(), taps.size(), out);
}

void Hrtf::Filter::addFiltered(const float* in, float* out) const {
  signalKernels().addFiltered(in - delayFrames, taps.data(), taps.size(), out);
}

Hrtf::Hrtf(std::span<const uint8_t> packed, int sampleRate) {
  namespace At = layout::HrtfHeader;
  static_assert(std::array{At::version, At::rateHz, At::directionCount, At::responseFrames, At::decoderFrames,
                           At::size} == std::array{0, 1, 2, 3, 4, 5},
                "the header is read in this order");
  Unpacker numbers(packed);
  numbers.number(kHrtfFormatVersion, kHrtfFormatVersion);
  const Resampler resampler(numbers.number(8000, 384000), sampleRate);
  const int directionCount = numbers.number(1, 65536);
  const int responseFrames = numbers.number(1, 1024);
  const int decoderFrames = numbers.number(1, 1024);
  latencyFrames_ = static_cast<int>(std::ceil(kHrtfLeadSeconds * sampleRate + resampler.reachFrames()));

  std::vector<Vector> directions;
  for (int i = 0; i < directionCount; ++i) {
    directions.push_back(normalized({numbers.number(), numbers.number(), numbers.number()}));
    for (int ear = 0; ear < kEars; ++ear) responses_.push_back(resampler.read(numbers, responseFrames, latencyFrames_));
  }
  for (int i = 0; i < kHarmonics; ++i) decoder_.push_back(resampler.read(numbers, decoderFrames, latencyFrames_));
  tailFrames_ = latencyFrames_;
  for (const auto* filters : {&responses_, &decoder_}) {
    for (const Filter& filter : *filters) {
      tailFrames_ = std::max<int>(tailFrames_, filter.delayFrames + filter.taps.size());
    }
  }
  mapDirections(directions);
}

void Hrtf::mapDirections(const std::vector<Vector>& directions) {
  const auto middleOf = [](int cell) { return (2.0f * cell + 1) / kCellsAcross - 1; };
  for (int face = 0; face < 6; ++face) {
    for (int cell = 0; cell < kCellsAcross * kCellsAcross; ++cell) {
      const int axis = face / 2;
      Vector middle;
      middle[axis] = face % 2 ? -1 : 1;
      middle[(axis + 1) % 3] = middleOf(cell / kCellsAcross);
      middle[(axis + 2) % 3] = middleOf(cell % kCellsAcross);
      int best = 0;
      float bestCloseness = -INFINITY;
      for (int i = 0; i < std::ssize(directions); ++i) {
        const float closeness = dot(directions[i], middle);
        if (closeness > bestCloseness) [[unlikely]] {
          best = i;
          bestCloseness = closeness;
        }
      }
      nearestInCell_.push_back(best);
    }
  }
}

int Hrtf::nearest(const Vector& direction) const {
  const int axis = std::ranges::max_element(direction, {}, [](float x) { return std::abs(x); }) - direction.begin();
  const float reach = std::max(std::abs(direction[axis]), 1e-20f);
  const auto cellOf = [&](int across) {
    return std::min(static_cast<int>((direction[across % 3] / reach + 1) / 2 * kCellsAcross), kCellsAcross - 1);
  };
  const int face = 2 * axis + (direction[axis] < 0);
  return nearestInCell_[(face * kCellsAcross + cellOf(axis + 1)) * kCellsAcross + cellOf(axis + 2)];
}

}  // namespace earshot::dsp
