// Deliberate faults, which show that the sanitizers and the heap guard catch what they should.
#include <cstring>

#include "stress/audio_thread.h"
#include "stress/sounds.h"
#include "stress/stress.h"

namespace earshot::stress {
namespace {

// Changes the size of its buffer as it is first read.
class ResizingSound final : public dsp::Sound {
 public:
  ResizingSound(size_t before, size_t after) : buffer_(before), wanted_(after) {}
  int read(float*, int, float) override {
    if (buffer_.size() != wanted_) buffer_ = std::vector<float>(wanted_);
    return 0;
  }

 private:
  std::vector<float> buffer_;
  size_t wanted_;
};

struct Fixture {
  Fixture(const Setup& setup, std::unique_ptr<dsp::Sound> sound = std::make_unique<ResizingSound>(0, 0))
      : renderer(dsp::Renderer::create(11025, setup.hrtf)) {
    Random random(setup.seed);
    table = randomTable(random, 0);
    renderer->openBus(0);
    voice = renderer->play({.sound = std::move(sound), .tapTable = table});
  }

  Counts render() const {
    bridge::Inlet inlet;
    AudioThread(*renderer, inlet).allow(1);
    return {};
  }

  std::shared_ptr<dsp::Renderer> renderer;
  std::vector<double> table;
  std::shared_ptr<dsp::Voice> voice;
};

}  // namespace

Counts plantOverrun(const Setup& setup) {
  const Fixture bench(setup);
  const std::vector<double> truncated(bench.table.begin(), bench.table.begin() + 4);
  bench.voice->publish({truncated.data(), bench.table.size()});
  return bench.render();
}

Counts plantMisalignment(const Setup& setup) {
  const Fixture bench(setup);
  std::vector<char> bytes(1 + std::span(bench.table).size_bytes());
  std::memcpy(&bytes[1], bench.table.data(), bytes.size() - 1);
  const void* misaligned = &bytes[1];
  bench.voice->publish({static_cast<const double*>(misaligned), bench.table.size()});
  return bench.render();
}

Counts plantRace(const Setup& setup) {
  const Fixture bench(setup);
  const auto turnHead = [&] {
    for (int turn = 0; turn < 200; ++turn) {
      bench.renderer->setListener({});
      nap();
    }
  };
  const std::jthread second(turnHead);
  turnHead();
  return {};
}

Counts plantAllocation(const Setup& setup) { return Fixture(setup, std::make_unique<ResizingSound>(0, 1)).render(); }
Counts plantRelease(const Setup& setup) { return Fixture(setup, std::make_unique<ResizingSound>(1, 0)).render(); }

}  // namespace earshot::stress
