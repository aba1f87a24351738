// Stress run: a main, a simulation and an audio thread use every call of one renderer, with random and invalid values.
#include <mutex>

#include "dsp/voice/layers.h"
#include "layouts.h"
#include "stress/audio_thread.h"
#include "stress/sounds.h"
#include "stress/stress.h"

namespace earshot::stress {
namespace {

using Voices = std::vector<std::shared_ptr<dsp::Voice>>;

// The least and the most game frames in a run. Chosen by hand: more try more interleavings, and slow the test.
constexpr int kFrames = 300;
constexpr int kMaxFrames = 10 * kFrames;
constexpr int kBuses = 3;
constexpr size_t kMaxLiveVoices = 10;
constexpr double kGrownDelaySeconds = 0.5;
// Besides its longest delay, a stopped voice needs its fade, its filters and a few blocks, which last 64 ms at 8 kHz.
constexpr double kStoppingSeconds = 1;
constexpr int kRatesHz[] = {48000, 8000, 384000, 44100};

// It holds voices for longer than the main thread does, so some end their lives here.
class SimulationThread {
 public:
  explicit SimulationThread(uint32_t seed)
      : random_(seed), thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void follow(std::shared_ptr<dsp::Voice> voice) {
    const std::lock_guard lock(mutex_);
    started_.push_back(std::move(voice));
  }
  int tableCount() const { return tableCount_.load(std::memory_order_relaxed); }

 private:
  void run(const std::stop_token& stop) {
    Voices voices;
    for (double seconds = 0; !stop.stop_requested(); seconds += 0.01) {
      if (const std::lock_guard lock(mutex_); !started_.empty()) {
        voices.insert(voices.end(), started_.begin(), started_.end());
        started_.clear();
      }
      for (const auto& voice : voices) voice->publish(randomTable(random_, seconds));
      tableCount_.fetch_add(voices.size(), std::memory_order_relaxed);
      std::erase_if(voices,
                    [&](const auto& voice) { return voice->state() == dsp::Voice::State::done && random_.oneIn(3); });
      std::this_thread::sleep_for(std::chrono::milliseconds(random_.below(20)));
    }
  }

  Random random_;
  std::mutex mutex_;
  Voices started_;
  std::atomic<int> tableCount_ = 0;
  std::jthread thread_;
};

class Game {
 public:
  explicit Game(const Setup& setup)
      : random_(setup.seed),
        rateHz_(kRatesHz[setup.seed % std::size(kRatesHz)]),
        renderer_(dsp::Renderer::create(rateHz_, setup.hrtf)),
        simulation_(~setup.seed),
        audio_(*renderer_, *inlet_) {}

  Counts play() {
    for (int frame = 0; frame < kFrames || (frame < kMaxFrames && !hasDoneEnough()); ++frame) {
      audio_.allow(1 + random_.oneIn(8));
      if (openBuses_ < kBuses && frame % 40 == 0) renderer_->openBus(openBuses_++);
      if (voices_.size() < kMaxLiveVoices && random_.oneIn(3)) start();
      if (!voices_.empty()) changeAtRandom(*random_.among(voices_));
      turnHead();
      inlet_->configure(random_.oneIn(10) ? random_.extreme() : 1, random_.oneIn(2));
      renderer_->setBus(random_.below(openBuses_),
                        {static_cast<float>(random_.oneIn(20) ? random_.extreme() : 1),
                         frame % 60 > 40 && frame + 100 < kFrames, random_.oneIn(3) ? 500.0f : 0});
      if (const auto layers = layers_.lock()) {
        layers->setLayerGain(random_.below(2), random_.oneIn(10) ? random_.extreme() : 1, random_.extreme());
        layers->setFade(layers->fadeLevel() < 0.5f, 2000);
      }
      if (random_.oneIn(10))
        renderer_->setBudget(
            {random_.below(60), random_.below(6), static_cast<float>(random_.oneIn(4) ? random_.extreme() : 0)});
      if (random_.oneIn(30)) {
        renderer_->cutTails();
        ++counts_["cuts"];
      }
      retire();
    }
    stopAll();
    startMaxVoices();
    counts_["tables"] = simulation_.tableCount();
    counts_["soundingBlocks"] = audio_.soundingBlocks();
    return counts_;
  }

 private:
  // The random choices depend on the threads' timing, so a run goes on until each of these has happened often.
  bool hasDoneEnough() {
    return counts_["streams"] > 30 && counts_["inlets"] > 4 && counts_["busChanges"] > 60 && counts_["cuts"] > 4 &&
           simulation_.tableCount() > 100 && audio_.soundingBlocks() > 200;
  }

  std::unique_ptr<dsp::Sound> makeNoise() {
    const auto noise = [&] { return std::make_unique<Noise>(random_, random_.below(20000), aliveSounds_); };
    if (!random_.oneIn(4)) return noise();
    const auto layers = std::make_shared<dsp::Layers>(1);
    for (int layer = 0; layer < 2; ++layer) layers->add(noise(), random_.between(0, 2000), 1, 1);
    layers_ = layers;
    return dsp::Layers::soundOf(layers);
  }

  void start() {
    const bool isInlet = random_.oneIn(6);
    const bridge::InletAttack attack{counts_["inlets"] % 2 ? inlet_ : nullptr, inlet_->soundedAt() - 3, 0.5f};
    const std::vector<double> table = randomTable(random_, 0);
    voices_.push_back(renderer_->play({
        .sound = isInlet ? bridge::makeInletSound(inlet_, attack) : makeNoise(),
        .tapTable = table,
        .bus = random_.below(openBuses_),
        .maxDelaySeconds = random_.oneIn(5) ? 0 : random_.between(0, 0.06),
        .grownDelaySeconds = random_.oneIn(2) ? 0 : kGrownDelaySeconds,
        .isFlat = random_.oneIn(5),
        .isProminent = counts_["streams"] % 4 == 0,
    }));
    simulation_.follow(voices_.back());
    ++counts_[isInlet ? "inlets" : "streams"];
  }

  void changeAtRandom(dsp::Voice& voice) {
    voice.setVolume(random_.oneIn(8) ? random_.extreme() : random_.between(0, 2));
    voice.setPitch(random_.oneIn(8) ? random_.extreme() : random_.between(0.05, 4));
    counts_["badSounds"] += voice.hadBadSamples();
    voice.setPaused(random_.oneIn(5));
    if (random_.oneIn(5)) voice.stop();
    if (random_.oneIn(3)) {
      voice.setBus(random_.below(kBuses + 2) - 1);
      ++counts_["busChanges"];
    }
  }

  void turnHead() {
    for (float& value : listener_.axes) value = random_.between(-1, 1);
    random_.corrupt(listener_.axes, 50);
    if (random_.oneIn(12)) listener_.outputMode = random_.below(layout::OutputMode::count + 2) - 1;
    if (random_.oneIn(20)) listener_.protection = !listener_.protection;
    renderer_->setListener(listener_);
  }

  void retire() {
    counts_["retired"] +=
        std::erase_if(voices_, [](const auto& voice) { return voice->state() == dsp::Voice::State::done; });
    renderer_->collect();
  }

  void stopAll() {
    for (const auto& voice : voices_) voice->stop();
    for (int blocks = 0; !voices_.empty(); ++blocks) {
      const double seconds = 1.0 * blocks * kBlockFrames / rateHz_ - kGrownDelaySeconds - kStoppingSeconds;
      const auto hasOnlyTail = [](const auto& voice) { return voice->state() >= dsp::Voice::State::reverberating; };
      require(seconds < 0 || std::ranges::all_of(voices_, hasOnlyTail), "a stopped voice never ends");
      require(seconds < layout::EnvelopeNode::longestSeconds, "a tail never ends");
      audio_.allow(1);
      retire();
    }
    require(aliveSounds_ == 0, "a sound outlives its voice");
  }

  // Starts kMaxVoices at once. The audio thread has to take them all in one block without allocating.
  void startMaxVoices() {
    std::vector<double> table(layout::TapTable::taps);
    table[layout::TapTable::version] = layout::LAYOUT_VERSION;
    for (int i = 0; i < kMaxVoices; ++i) {
      voices_.push_back(renderer_->play(
          {.sound = std::make_unique<Noise>(random_, 0, aliveSounds_), .tapTable = table, .maxDelaySeconds = 0}));
    }
    stopAll();
  }

  Random random_;
  int rateHz_;
  Counts counts_;
  int aliveSounds_ = 0;
  int openBuses_ = 0;
  dsp::ListenerSettings listener_;
  std::shared_ptr<bridge::Inlet> inlet_ = std::make_shared<bridge::Inlet>();
  std::weak_ptr<dsp::Layers> layers_;
  std::shared_ptr<dsp::Renderer> renderer_;
  Voices voices_;
  SimulationThread simulation_;
  AudioThread audio_;
};

}  // namespace

Counts crossAudioThreads(const Setup& setup) { return Game(setup).play(); }

}  // namespace earshot::stress
