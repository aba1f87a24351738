// The renderer's block loop. It owns buses and voices on the main thread, and lends them to the audio thread.
#include "dsp/mixer/renderer.h"

#include <readerwriterqueue/readerwriterqueue.h>

#include <chrono>
#include <utility>

#include "dsp/mixer/bus_controls.h"
#include "dsp/mixer/protection.h"
#include "dsp/primitives/denormals.h"
#include "dsp/primitives/signal_kernels.h"
#include "dsp/voice/voice_renderer.h"

namespace earshot::dsp {
namespace {

// All voices may end at once, and be replaced before the surplus of tails has been abandoned.
constexpr size_t kVoiceCapacity = 2 * kMaxVoices + kMaxTails;

using Interleaved = std::array<float, kEars * kBlockFrames>;

// A bus, and all that follows it: its controls, the limiter's delay, and the conversion to the device's rate.
struct BusChain {
  BusChain(const Hrtf& hrtf, const ReverbDesign& design, std::span<const float> highPass, int lookAheadFrames,
           const RateConversion& conversion)
      : bus(hrtf, design, highPass),
        controls(design.sampleRate),
        delayed(kEars * kSpeakerPairs, History(lookAheadFrames)),
        interpolators(conversion.ratio() > 1 ? kSpeakerPairs : 0, Interpolator(conversion)) {}

  Bus bus;
  BusControls controls;
  std::vector<History> delayed;
  // By pair, where the device is faster than the renderer.
  std::vector<Interpolator> interpolators;
  // The speaker pairs rendered in this block. None while the bus sleeps.
  int pairs = 0;
  // After a change to stereo, the other channels play on until their filters are empty.
  int surroundBlocksLeft = 0;
  std::array<Interleaved, kSpeakerPairs> outputs{};
};

class BlockRenderer final : public Renderer {
 public:
  BlockRenderer(int deviceRate, std::span<const uint8_t> hrtf)
      : conversion_(deviceRate),
        sampleRate_(std::lround(1.0 * deviceRate / conversion_.ratio())),
        hrtf_(hrtf, sampleRate_),
        design_(sampleRate_),
        highPass_(BandFilter::design(sampleRate_)),
        clusters_(design_),
        head_(sampleRate_),
        scratch_(hrtf_, sampleRate_),
        budget_(sampleRate_),
        protection_(sampleRate_) {
    soundingVoices_.reserve(kVoiceCapacity);
    tails_.reserve(kVoiceCapacity);
  }

  void openBus(int bus) override {
    if (bus < 0 || bus >= kMaxBuses) throw std::out_of_range("there are " + std::to_string(kMaxBuses) + " buses");
    if (ownedChains_[bus]) return;
    clusters_.addCluster();
    ownedChains_[bus] = std::make_unique<BusChain>(hrtf_, design_, highPass_, protection_.latencyFrames(), conversion_);
    chains_[bus].store(ownedChains_[bus].get(), std::memory_order_release);
  }

  void setBus(int bus, const BusSettings& settings) override { openChainOf(bus).controls.setTarget(settings); }

  std::shared_ptr<Voice> play(VoiceStart start) override {
    Bus& bus = openChainOf(start.bus).bus;
    if (!start.sound) throw std::invalid_argument("a voice needs a sound");
    if (ownedVoices_.size() >= kMaxVoices) collect();
    if (ownedVoices_.size() >= kMaxVoices && isFull())
      throw std::length_error(std::to_string(kMaxVoices) + " voices are sounding already");
    ownedVoices_.push_back(
        std::make_unique<VoiceRenderer>(std::move(start), bus, hrtf_, sampleRate_, clusters_, conversion_));
    startingVoices_.enqueue(ownedVoices_.back().get());
    return ownedVoices_.back()->handle();
  }

  void setListener(const ListenerSettings& listener) override {
    listeners_.draft() = listener;
    listeners_.send();
  }

  void setBudget(const MixBudget& budget) override { budget_.setLimits(budget); }
  void reportLoad(std::span<double> load) const override { budget_.report(load); }

  void cutTails() override { isCutWanted_.store(true, std::memory_order_relaxed); }

  void collect() override {
    std::erase_if(ownedVoices_, [](const auto& voice) { return voice->handle()->state() == Voice::State::done; });
  }

  int stateChangeCount() const override { return stateChangeCount_.load(std::memory_order_acquire); }

  int latencyFrames() const override {
    const int internal = DelayLine::kLatencyFrames + hrtf_.latencyFrames() + BandFilter::latencyFramesAt(sampleRate_) +
                         protection_.latencyFrames();
    return internal * conversion_.ratio() + conversion_.latencyFrames();
  }

  void renderBlock() override {
    const FlushDenormals flushing;
    const auto began = std::chrono::steady_clock::now();
    // Voices are taken first, so that each finds the listener that was set before it.
    for (VoiceRenderer* voice = nullptr; startingVoices_.try_dequeue(voice);) soundingVoices_.push_back(voice);
    if (conversion_.ratio() > 1) {
      for (VoiceRenderer* voice : soundingVoices_) voice->gather(step_);
    }
    step_ = (step_ + 1) % conversion_.ratio();
    const Workload done = step_ == 0 ? renderInternalBlock() : Workload{};
    spentSeconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    if (step_ == 0) budget_.recordCost(done, std::exchange(spentSeconds_, 0));
  }

  const float* output(int bus, int pair) const override {
    static constexpr Interleaved kSilence{};
    const BusChain* chain = chainOf(bus);
    if (!chain || pair < 0 || pair >= chain->pairs) return kSilence.data();
    return conversion_.ratio() > 1 ? chain->interpolators[pair].deviceBlock(step_) : chain->outputs[pair].data();
  }

 private:
  BusChain* chainOf(int bus) const {
    return bus >= 0 && bus < kMaxBuses ? chains_[bus].load(std::memory_order_acquire) : nullptr;
  }

  BusChain& openChainOf(int bus) const {
    if (BusChain* chain = chainOf(bus)) return *chain;
    throw std::invalid_argument("bus " + std::to_string(bus) + " is not open");
  }

  bool isFull() const {
    const auto isSounding = [](const auto& voice) { return voice->handle()->state() < Voice::State::reverberating; };
    return ownedVoices_.size() >= kVoiceCapacity || std::ranges::count_if(ownedVoices_, isSounding) >= kMaxVoices;
  }

  Workload renderInternalBlock() {
    followListener();
    const bool isCut = isCutWanted_.exchange(false, std::memory_order_relaxed);
    for (int bus = 0; bus < kMaxBuses; ++bus) {
      BusChain* chain = chainOf(bus);
      if (!chain) continue;
      chain->controls.step(!chain->bus.isAwake());
      chain->bus.setFrozen(chain->controls.isFrozen());
      if (isCut && chain->controls.isFrozen())
        chain->bus.clear(head_);
      else if (isCut)
        chain->bus.cutTail();
    }
    const Workload done = renderVoices();
    clusters_.apply();
    renderBuses();
    return done;
  }

  void followListener() {
    if (const ListenerSettings* listener = listeners_.take()) {
      head_.setTarget(*listener);
      isProtected_ = listener->protection;
    }
    if (wasSilent_) head_.reset();
    head_.step();
  }

  // Of two that ended together, the one that began first is the older.
  void abandonOldestTails() {
    tails_.clear();
    for (int index = 0; index < std::ssize(soundingVoices_); ++index) {
      if (soundingVoices_[index]->isReverberating()) tails_.emplace_back(soundingVoices_[index]->tailAge(), -index);
    }
    if (tails_.size() <= kMaxTails) return;
    std::ranges::nth_element(tails_, tails_.begin() + kMaxTails);
    for (const auto& [age, negatedIndex] : std::span(tails_).subspan(kMaxTails))
      soundingVoices_[-negatedIndex]->abandonTail();
  }

  Workload renderVoices() {
    abandonOldestTails();
    for (VoiceRenderer* voice : soundingVoices_) voice->prepare(budget_);
    // After the tables have been taken, so that the histories are long enough for them.
    clusters_.prepare();
    const TapThresholds thresholds = budget_.chooseThresholds();
    Workload done;
    size_t kept = 0;
    bool hasChanged = false;
    for (size_t index = 0; index < soundingVoices_.size(); ++index) {
      VoiceRenderer* voice = soundingVoices_[index];
      if (index + 1 < soundingVoices_.size()) soundingVoices_[index + 1]->prefetch();
      BusChain* chain = chainOf(voice->handle()->bus());
      const auto before = std::pair(voice->handle()->state(), voice->handle()->hadBadSamples());
      Voice::State state = before.first;
      if (!chain || !chain->controls.isFrozen()) {
        if (chain) voice->moveTo(chain->bus);
        state = voice->apply(head_, scratch_, thresholds);
        voice->addWorkTo(done);
      } else if (voice->isReverberating() ||
                 (voice->handle()->transport().isStopped && voice->handle()->volume() == 0)) {
        // A voice that was cut off during a pause must not be heard fading out when the pause ends.
        state = voice->endWhilePaused();
      }
      if (state != Voice::State::done) soundingVoices_[kept++] = voice;
      hasChanged |= before != std::pair(state, voice->handle()->hadBadSamples());
      voice->handle()->setState(state);
    }
    if (hasChanged) stateChangeCount_.fetch_add(1, std::memory_order_release);
    soundingVoices_.resize(kept);
    return done;
  }

  void renderBus(BusChain& chain) {
    chain.surroundBlocksLeft = head_.isSurround() ? chain.bus.tailBlocks() : std::max(chain.surroundBlocksLeft - 1, 0);
    chain.pairs = chain.surroundBlocksLeft > 0 ? kSpeakerPairs : 1;
    chain.bus.apply(head_, chain.pairs);
    for (int channel = 0; channel < kEars * chain.pairs; ++channel) {
      float* adjusted = chain.delayed[channel].advance();
      chain.controls.apply(channel, chain.bus.output(channel / kEars)[channel % kEars].samples, adjusted);
      signalKernels().addScaled(adjusted, {1}, sums_[channel / kEars][channel % kEars].samples);
    }
  }

  // All channels share one gain, so the limiter is shown the loudest sample on the left and on the right.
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
    BusChain* awake[kMaxBuses];
    int awakeCount = 0, pairs = 1;
    for (int bus = 0; bus < kMaxBuses; ++bus) {
      BusChain* chain = chainOf(bus);
      if (!chain) continue;
      chain->pairs = 0;
      if (!chain->bus.isAwake() || chain->controls.isFrozen()) continue;
      awake[awakeCount++] = chain;
      renderBus(*chain);
      pairs = std::max(pairs, chain->pairs);
    }
    wasSilent_ = awakeCount == 0;

    const float* gains = protect(pairs);
    for (BusChain* chain : std::span(awake, awakeCount)) {
      for (int channel = 0; channel < kEars * chain->pairs; ++channel) {
        const float* samples = chain->delayed[channel].block() - protection_.latencyFrames();
        float* output = chain->outputs[channel / kEars].data() + channel % kEars;
        for (int i = 0; i < kBlockFrames; ++i) output[kEars * i] = gains[i] * samples[i];
      }
      for (int pair = 0; conversion_.ratio() > 1 && pair < chain->pairs; ++pair)
        chain->interpolators[pair].take(chain->outputs[pair].data());
    }
  }

  const RateConversion conversion_;
  // The internal rate, which may be a fraction of the device's.
  const int sampleRate_;
  const Hrtf hrtf_;
  const ReverbDesign design_;
  const std::vector<float> highPass_;
  ClusterPool clusters_;

  // The main thread's.
  std::array<std::unique_ptr<BusChain>, kMaxBuses> ownedChains_;
  std::vector<std::unique_ptr<VoiceRenderer>> ownedVoices_;

  // From the main thread to the audio thread. A voice is handed back by setting its state to `done`.
  std::array<std::atomic<BusChain*>, kMaxBuses> chains_{};
  moodycamel::ReaderWriterQueue<VoiceRenderer*> startingVoices_{kVoiceCapacity};
  Mailbox<ListenerSettings> listeners_;
  std::atomic<bool> isCutWanted_ = false;
  std::atomic<int> stateChangeCount_ = 0;

  // The audio thread's.
  std::vector<VoiceRenderer*> soundingVoices_;
  std::vector<std::pair<int, int>> tails_;
  // The device's blocks since the renderer's last, and the time that they have taken.
  int step_ = 0;
  double spentSeconds_ = 0;
  Head head_;
  TapScratch scratch_;
  std::array<Stereo, kSpeakerPairs> sums_;
  TapBudget budget_;
  Protection protection_;
  bool isProtected_ = ListenerSettings{}.protection;
  bool wasSilent_ = true;
};

}  // namespace

std::shared_ptr<Renderer> Renderer::create(int sampleRate, std::span<const uint8_t> hrtf) {
  // Chosen by hand, far below any device's rate. A block then lasts half a second.
  constexpr int kMinRateHz = 1000;
  if (sampleRate < kMinRateHz)
    throw std::invalid_argument("a mix rate of " + std::to_string(sampleRate) + " Hz is too low to carry sound");
  return std::make_shared<BlockRenderer>(sampleRate, hrtf);
}

}  // namespace earshot::dsp
