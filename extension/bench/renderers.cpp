// Times Earshot's renderer and OpenAL Soft alternately, and prints JSON. Usage: bench HRTF_FILE SOURCES ROUNDS TAPS
#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>

#include "bench/clock.h"
#include "bench/scene.h"
#include "core/isa.h"
#include "dsp/mixer/renderer.h"

namespace earshot::bench {
namespace {

// Half a second of sound. Chosen by hand: in short rounds both engines meet the same load on the machine, and long ones
// are less noisy.
constexpr int kBlocksInRound = 47;
// Not counted, while delay lines, reverb and caches fill. Chosen by hand.
constexpr int kWarmUpRounds = 2;
constexpr double kTickSeconds = 1 / kUsualTickHz;

class Runner {
 public:
  Runner(std::unique_ptr<Engine> engine, bool isMoving) : engine_(std::move(engine)), isMoving_(isMoving) {}

  // Returns the audio thread's microseconds for one block.
  double runRound() {
    double spent = 0;
    float peak = 0;
    for (int i = 0; i < kBlocksInRound; ++i) {
      const double seconds = static_cast<double>(blocks_++) * kBlockFrames / kSampleRate;
      if (isMoving_) {
        if (seconds >= ticks_ * kTickSeconds) engine_->moveSources(ticks_++ * kTickSeconds);
        engine_->turnListener(seconds);
      }
      const double start = microsecondsOf(CLOCK_THREAD_CPUTIME_ID);
      const float* block = engine_->renderBlock();
      spent += microsecondsOf(CLOCK_THREAD_CPUTIME_ID) - start;
      peak = std::max(peak, *std::max_element(block, block + 2 * kBlockFrames));
    }
    if (!(peak > 1e-3f)) throw std::runtime_error("an engine was silent, so its time says nothing");
    return spent / kBlocksInRound;
  }

 private:
  std::unique_ptr<Engine> engine_;
  bool isMoving_;
  int blocks_ = 0;
  int ticks_ = 0;
};

void run(const char* hrtfFile, int sourceCount, int rounds, int tapBudget) {
  std::ifstream file(hrtfFile, std::ios::binary);
  const std::vector<uint8_t> hrtf(std::istreambuf_iterator<char>(file), {});
  Runner ours(makeEarshot(sourceCount, hrtf, tapBudget), true), whole(makeEarshot(sourceCount, hrtf, INT32_MAX), true);
  Runner unlike(makeEarshot(sourceCount, hrtf, tapBudget, true), true);
  // A voice that stands still neither resamples nor crossfades, so it is the cheapest that OpenAL Soft has.
  Runner still(makeOpenAl(sourceCount), false);
  Runner moving(makeOpenAl(sourceCount), true);
  std::printf(R"({"instructions":"%s","openAlVersion":"%s","rounds":[)",
              kInstructionSetNames[static_cast<int>(instructionSet())], openAlVersion());
  for (int round = -kWarmUpRounds; round < rounds; ++round) {
    const double times[] = {ours.runRound(), still.runRound(), moving.runRound(), whole.runRound(), unlike.runRound()};
    if (round < 0) continue;
    std::printf(R"(%s{"earshotUs":%.2f,"openAlStillUs":%.2f,"openAlMovingUs":%.2f,"allTapsUs":%.2f,"unlikeUs":%.2f})",
                round ? "," : "", times[0], times[1], times[2], times[3], times[4]);
  }
  std::puts("]}");
}

}  // namespace
}  // namespace earshot::bench

int main(int count, char** arguments) {
  try {
    if (count != 5) throw std::invalid_argument("usage: bench HRTF_FILE SOURCES ROUNDS TAPS");
    earshot::bench::run(arguments[1], std::stoi(arguments[2]), std::stoi(arguments[3]), std::stoi(arguments[4]));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
