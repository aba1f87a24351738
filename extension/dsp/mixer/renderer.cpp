// Owns buses and voices on the main thread, and lends them to the audio thread.
#include "dsp/mixer/renderer.h"

#include <readerwriterqueue/readerwriterqueue.h>

#include <chrono>
#include <utility>

#include "dsp/mixer/bus_controls.h"
#include "dsp/mixer/protection.h"
#include "dsp/primitives/denormals.h"
#include "dsp/voice/voice_renderer.h"

namespace earshot::dsp {
namespace {

using Interleaved = std::array<float, kEars * kBlockFrames>;

// A bus, and its output on the way through the protection.
struct Outlet {
  Outlet(const Hrtf& hrtf, const NetworkDesign& design, int sampleRate, int lookAheadFrames, const RateChange& change)
      : bus(hrtf, design, sampleRate),
        treatment(sampleRate),
        delayed(kEars * kSpeakerPairs, History(lookAheadFrames)),
        interpolators(change.ratio() > 1 ? kSpeakerPairs : 0, Interpolator(change)) {}

  Bus bus;
  Treatment treatment;
  std::vector<History> delayed;
  // By pair, where the device is faster than the renderer.
  std::vector<Interpolator> interpolators;
  // None while the bus sleeps.
  int pairs = 0;
  // The rear and centre channels play on after a change to two, until their filters are empty.
  int surroundBlocksLeft = 0;
  std::array<Interleaved, kSpeakerPairs> outputs{};
};

class BlockRenderer final : public Renderer {
 public:
  BlockRenderer(int deviceRate, std::span<const uint8_t> hrtf)
      : change_(deviceRate),
        sampleRate_(std::lround(1.0 * deviceRate / change_.ratio())),
        hrtf_(hrtf, sampleRate_),
        design_(designNetwork(sampleRate_)),
        head_(sampleRate_),
        budget_(sampleRate_),
        protection_(sampleRate_) {
    sounding_.reserve(kMaxVoices);
  }

  void openBus(int bus) override {
    if (bus < 0 || bus >= kMaxBuses) throw std::out_of_range("there are " + std::to_string(kMaxBuses) + " buses");
    if (ownedOutlets_[bus]) return;
    ownedOutlets_[bus] = std::make_unique<Outlet>(hrtf_, design_, sampleRate_, protection_.latencyFrames(), change_);
    outlets_[bus].store(ownedOutlets_[bus].get(), std::memory_order_release);
  }

  void setBus(int bus, const BusSettings& settings) override { openOutletOf(bus).treatment.aim(settings); }

  std::shared_ptr<Voice> play(VoiceStart start) override {
    Bus& bus = openOutletOf(start.bus).bus;
    if (!start.sound) throw std::invalid_argument("a voice needs a sound");
    if (owned_.size() >= kMaxVoices) collect();
    if (owned_.size() >= kMaxVoices)
      throw std::length_error(std::to_string(kMaxVoices) + " voices are sounding already");
    owned_.push_back(std::make_unique<Playback>(std::move(start), bus, hrtf_, sampleRate_, change_));
    starting_.enqueue(owned_.back().get());
    return owned_.back()->handle();
  }

  void setListener(const ListenerSettings& listener) override {
    listeners_.draft() = listener;
    listeners_.send();
  }

  void setBudget(const MixBudget& budget) override { budget_.aim(budget); }
  void reportLoad(std::span<double> load) const override { budget_.report(load); }

  void cutTails() override { isCutWanted_.store(true, std::memory_order_relaxed); }

  void collect() override {
    std::erase_if(owned_, [](const auto& playback) { return playback->handle()->state() == Voice::State::done; });
  }

  int latencyFrames() const override {
    const int own = DelayLine::kLatencyFrames + hrtf_.latencyFrames() + BandFilter::latencyFramesAt(sampleRate_) +
                    protection_.latencyFrames();
    return own * change_.ratio() + change_.latencyFrames();
  }

  void renderBlock() override {
    const FlushDenormals flushing;
    const auto began = std::chrono::steady_clock::now();
    // Voices are taken first, so that each finds the listener that was set before it.
    for (Playback* playback = nullptr; starting_.try_dequeue(playback);) sounding_.push_back(playback);
    if (change_.ratio() > 1) {
      for (Playback* playback : sounding_) playback->gather(step_);
    }
    step_ = (step_ + 1) % change_.ratio();
    const Workload done = step_ == 0 ? renderOwnBlock() : Workload{};
    spentSeconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (step_ == 0) budget_.learn(done, std::exchange(spentSeconds_, 0));
  }

  const float* output(int bus, int pair) const override {
    static constexpr Interleaved kSilence{};
    const Outlet* outlet = outletOf(bus);
    if (!outlet || pair < 0 || pair >= outlet->pairs) return kSilence.data();
    return change_.ratio() > 1 ? outlet->interpolators[pair].deviceBlock(step_) : outlet->outputs[pair].data();
  }

 private:
  Outlet* outletOf(int bus) const {
    return bus >= 0 && bus < kMaxBuses ? outlets_[bus].load(std::memory_order_acquire) : nullptr;
  }

  Outlet& openOutletOf(int bus) const {
    if (Outlet* outlet = outletOf(bus)) return *outlet;
    throw std::invalid_argument("bus " + std::to_string(bus) + " is not open");
  }

  Workload renderOwnBlock() {
    followListener();
    for (int bus = 0; bus < kMaxBuses; ++bus) {
      if (Outlet* outlet = outletOf(bus)) outlet->treatment.step(!outlet->bus.isAwake());
    }
    const Workload done = renderVoices();
    renderBuses();
    return done;
  }

  void followListener() {
    if (const ListenerSettings* listener = listeners_.take()) {
      head_.aim(*listener);
      isProtected_ = listener->protection;
    }
    if (wasSilent_) head_.reset();
    head_.step();
  }

  Workload renderVoices() {
    for (Playback* playback : sounding_) playback->prepare(budget_);
    const Allowance allowance = budget_.settle();
    Workload done;
    size_t kept = 0;
    for (Playback* playback : sounding_) {
      Outlet* outlet = outletOf(playback->handle()->bus());
      if (outlet && outlet->treatment.isFrozen()) {
        // One that has been cut in a pause must not be heard again as it fades.
        VoiceHandle& handle = *playback->handle();
        if (handle.transport().isStopped && handle.volume() == 0)
          handle.setState(Voice::State::done);
        else
          sounding_[kept++] = playback;
        continue;
      }
      if (outlet) playback->moveTo(outlet->bus);
      const Voice::State state = playback->apply(head_, mixer_, betweenBuses_, allowance);
      playback->addWorkTo(done);
      if (state != Voice::State::done) sounding_[kept++] = playback;
      playback->handle()->setState(state);
    }
    sounding_.resize(kept);
    return done;
  }

  void renderBus(Outlet& outlet) {
    outlet.surroundBlocksLeft =
        head_.isSurrounded() ? outlet.bus.tailBlocks() : std::max(outlet.surroundBlocksLeft - 1, 0);
    outlet.pairs = outlet.surroundBlocksLeft > 0 ? kSpeakerPairs : 1;
    outlet.bus.apply(head_, outlet.pairs);
    for (int channel = 0; channel < kEars * outlet.pairs; ++channel) {
      float* treated = outlet.delayed[channel].advance();
      outlet.treatment.apply(channel, outlet.bus.output(channel / kEars)[channel % kEars].samples, treated);
      signalKernels().addScaled(treated, {1}, sums_[channel / kEars][channel % kEars].samples);
    }
  }

  // One gain for all channels, so the loudest of each side stands for the others.
  const float* protect(int pairs) {
    for (int channel = kEars; channel < kEars * pairs; ++channel) {
      const float* samples = sums_[channel / kEars][channel % kEars].samples;
      float* loudest = sums_[0][channel % kEars].samples;
      for (int i = 0; i < kBlockFrames; ++i) loudest[i] = std::max(std::abs(loudest[i]), std::abs(samples[i]));
    }
    const float* gains = protection_.apply(sums_[0], isProtected_);
    std::fill_n(sums_.begin(), pairs, Stereo{});
    return gains;
  }

  void renderBuses() {
    const bool isCut = isCutWanted_.exchange(false, std::memory_order_relaxed);
    Outlet* awake[kMaxBuses];
    int awakeCount = 0, pairs = 1;
    for (int bus = 0; bus < kMaxBuses; ++bus) {
      Outlet* outlet = outletOf(bus);
      if (!outlet) continue;
      outlet->pairs = 0;
      if (!outlet->bus.isAwake()) continue;
      if (outlet->treatment.isFrozen()) {
        if (isCut) outlet->bus.empty(head_);
        continue;
      }
      if (isCut) outlet->bus.cutTail();
      awake[awakeCount++] = outlet;
      renderBus(*outlet);
      pairs = std::max(pairs, outlet->pairs);
    }
    wasSilent_ = awakeCount == 0;

    const float* gains = protect(pairs);
    for (Outlet* outlet : std::span(awake, awakeCount)) {
      for (int channel = 0; channel < kEars * outlet->pairs; ++channel) {
        const float* samples = outlet->delayed[channel].block() - protection_.latencyFrames();
        float* output = outlet->outputs[channel / kEars].data() + channel % kEars;
        for (int i = 0; i < kBlockFrames; ++i) output[kEars * i] = gains[i] * samples[i];
      }
      for (int pair = 0; change_.ratio() > 1 && pair < outlet->pairs; ++pair)
        outlet->interpolators[pair].take(outlet->outputs[pair].data());
    }
  }

  const RateChange change_;
  // The renderer's own.
  const int sampleRate_;
  const Hrtf hrtf_;

  // The main thread's.
  const NetworkDesign design_;
  std::array<std::unique_ptr<Outlet>, kMaxBuses> ownedOutlets_;
  std::vector<std::unique_ptr<Playback>> owned_;

  // From the main thread to the audio thread. A voice comes back by its state.
  std::array<std::atomic<Outlet*>, kMaxBuses> outlets_{};
  moodycamel::ReaderWriterQueue<Playback*> starting_{kMaxVoices};
  Mailbox<ListenerSettings> listeners_;
  std::atomic<bool> isCutWanted_ = false;

  // The audio thread's.
  std::vector<Playback*> sounding_;
  // The device's blocks since the renderer's last, and the time that they have taken.
  int step_ = 0;
  double spentSeconds_ = 0;
  Head head_;
  FieldMixer mixer_;
  Bus::TapInputs betweenBuses_;
  std::array<Stereo, kSpeakerPairs> sums_;
  TapBudget budget_;
  Protection protection_;
  bool isProtected_ = ListenerSettings{}.protection;
  bool wasSilent_ = true;
};

}  // namespace

std::shared_ptr<Renderer> Renderer::create(int sampleRate, std::span<const uint8_t> hrtf) {
  // A block then lasts half a second.
  constexpr int kSlowestRate = 1000;
  if (sampleRate < kSlowestRate)
    throw std::invalid_argument("a mix rate of " + std::to_string(sampleRate) + " Hz is too low to carry sound");
  return std::make_shared<BlockRenderer>(sampleRate, hrtf);
}

}  // namespace earshot::dsp
