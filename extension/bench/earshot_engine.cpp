// Earshot in the renderer benchmark. Each source has a direct path with an HRIR, 16 early reflections and late reverb.
#include <algorithm>

#include "bench/scene.h"
#include "dsp/mixer/renderer.h"
#include "dsp/reverb/octave_bands.h"
#include "layouts.h"
#include "propagation/envelope/envelope.h"
#include "propagation/reverb/echogram.h"

namespace earshot::bench {
namespace {

namespace Header = layout::TapTable;
namespace Tap = layout::Tap;

constexpr double kMetresPerSecond = 343;
constexpr double kReflectance[] = {0.95, 0.9, 0.8};
constexpr double kDecaySeconds[] = {3.2, 2.4, 1.2};

// Per axis: mirrored in the near wall, not at all, or in the far wall.
constexpr int kImages[][3] = {{0, 0, 0},  {-1, 0, 0},  {1, 0, 0},  {0, -1, 0},  {0, 1, 0}, {0, 0, -1},
                              {0, 0, 1},  {-1, -1, 0}, {1, -1, 0}, {-1, 1, 0},  {1, 1, 0}, {0, -1, -1},
                              {0, -1, 1}, {0, 1, -1},  {0, 1, 1},  {-1, 0, -1}, {1, 0, 1}};
constexpr int kTapCount = std::size(kImages);

class Loop final : public dsp::Sound {
 public:
  Loop(std::span<const float> samples, int start) : samples_(samples), position_(start) {}

  int read(float* samples, int frames, float) override {
    const int first = std::min<int>(frames, samples_.size() - position_);
    std::copy_n(samples_.begin() + position_, first, samples);
    std::copy_n(samples_.begin(), frames - first, samples + first);
    position_ = (position_ + frames) % samples_.size();
    return frames;
  }

 private:
  std::span<const float> samples_;
  int position_;
};

void writeTap(const Motion& motion, int image, double* tap) {
  Point offset;
  double receding = 0;
  int order = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int wall = kImages[image][axis];
    const double sign = wall == 0 ? 1 : -1;
    offset[axis] = (wall > 0 ? 2 * kHall[axis] : 0) + sign * motion.position[axis] - kListener[axis];
    receding += offset[axis] * sign * motion.velocity[axis];
    order += wall != 0;
  }
  const double metres = std::hypot(offset[0], offset[1], offset[2]);
  tap[Tap::key] = image;
  tap[Tap::delaySeconds] = metres / kMetresPerSecond;
  tap[Tap::delayRate] = receding / metres / kMetresPerSecond;
  tap[Tap::ownHrir] = order == 0;
  for (int i = 0; i < 3; ++i) {
    tap[Tap::direction + i] = offset[i] / metres;
    tap[Tap::gain + i] = std::pow(kReflectance[i], order) / std::max(metres, 1.0);
  }
}

// As in a traced hall, the first reflections lean towards the source, and the rest is diffuse. Where reverbs are
// unlike, each has a decay of its own and comes wholly from its source's side, so none would share by choice.
std::vector<double> envelopeOf(int source, double seconds, const double* towardsSource, bool isUnlike) {
  namespace Decay = layout::ExponentialDecay;
  // Estimates differ from source to source and from tick to tick, as traced ones do.
  const double scatter = (1 + 0.15 * std::sin(source + seconds)) * (isUnlike ? std::pow(0.6, source % 4) : 1);
  std::vector<double> echogram(rays::kEchogramSize), none(rays::kEchogramSize), nodes(rays::kMaxEnvelopeSize);
  for (const bool isEarly : {true, false}) {
    std::array<double, Decay::size> decay{0.02};
    for (int axis = 0; (isEarly || isUnlike) && axis < 3; ++axis) decay[Decay::direction + axis] = towardsSource[axis];
    for (int octave = 0; octave < kOctaveCount; ++octave) {
      const double decaySeconds = kDecaySeconds[dsp::bandOf(octave)] * scatter * (isEarly ? 0.2 : 1);
      decay[Decay::decaySeconds + octave] = decaySeconds;
      decay[Decay::energy + octave] = 0.01 * decaySeconds;
    }
    rays::depositDecay(echogram, decay);
  }
  std::array<double, layout::ReverbSummary::size> summary;
  nodes.resize(layout::EnvelopeNode::stride * rays::shapeEnvelope(echogram, none, {16}, nodes, summary));
  return nodes;
}

std::vector<double> tableOf(int source, double seconds, bool isUnlike) {
  std::vector<double> table(Header::taps + kTapCount * Tap::stride);
  table[Header::version] = layout::LAYOUT_VERSION;
  table[Header::timeSeconds] = seconds;
  table[Header::volumeCeiling] = 1;
  table[Header::tapCount] = kTapCount;
  const Motion motion = motionOf(source, seconds);
  for (int i = 0; i < kTapCount; ++i) writeTap(motion, i, &table[Header::taps + i * Tap::stride]);

  const double* direct = &table[Header::taps];
  table[Header::reverbDelaySeconds] = direct[Tap::delaySeconds];
  table[Header::reverbDelayRate] = direct[Tap::delayRate];
  table[Header::reverbGain] = 1;
  table[Header::reverbSeed] = source;
  for (int axis = 0; axis < 3; ++axis) table[Header::reverbAxes + 4 * axis] = 1;
  const std::vector<double> nodes = envelopeOf(source, seconds, direct + Tap::direction, isUnlike);
  table.insert(table.end(), nodes.begin(), nodes.end());
  return table;
}

class EarshotEngine final : public Engine {
 public:
  EarshotEngine(int sourceCount, std::span<const uint8_t> hrtf, int tapBudget, bool areUnlike)
      : areUnlike_(areUnlike), renderer_(dsp::Renderer::create(kSampleRate, hrtf)) {
    renderer_->openBus(0);
    renderer_->setBudget({.taps = tapBudget});
    for (int i = 0; i < sourceCount; ++i) {
      const std::vector<double> table = tableOf(i, 0, areUnlike);
      voices_.push_back(renderer_->play({.sound = std::make_unique<Loop>(noise_, startFrameOf(i)), .tapTable = table}));
    }
  }

  void moveSources(double seconds) override {
    for (size_t i = 0; i < voices_.size(); ++i) voices_[i]->publish(tableOf(i, seconds, areUnlike_));
  }

  void turnListener(double seconds) override {
    const float cosine = std::cos(yawRadiansAt(seconds)), sine = std::sin(yawRadiansAt(seconds));
    renderer_->setListener({.axes = {cosine, 0, -sine, 0, 1, 0, sine, 0, cosine},
                            .outputMode = layout::OutputMode::headphones,
                            .protection = true});
  }

  const float* renderBlock() override {
    renderer_->renderBlock();
    return renderer_->output(0);
  }

 private:
  bool areUnlike_;
  std::vector<float> noise_ = makeNoise();
  std::shared_ptr<dsp::Renderer> renderer_;
  std::vector<std::shared_ptr<dsp::Voice>> voices_;
};

}  // namespace

std::unique_ptr<Engine> makeEarshot(int sourceCount, std::span<const uint8_t> hrtf, int tapBudget, bool areUnlike) {
  return std::make_unique<EarshotEngine>(sourceCount, hrtf, tapBudget, areUnlike);
}

}  // namespace earshot::bench
