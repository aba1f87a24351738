// SIMD loops for the late reverb: decimation, feeds, velvet noise, crossovers and allpasses.
#include "dsp/reverb/reverb_kernels.h"

#include "dsp/primitives/simd_vector.h"

namespace earshot::dsp::EARSHOT_ISA {
namespace {

// The shortest block, that of the lowest octaves, is a multiple of this.
constexpr int kRunVectors = std::min(4, 32 / kLanes), kRunFrames = kRunVectors * kLanes;

[[gnu::flatten]] void decimate(const float* in, int frames, const HalfBandTaps& taps, float* out) {
  constexpr int kPast = kHalfBandLatencyFrames;
  float even[kBlockFrames / 2 + kPast], odd[kBlockFrames / 2 + kPast];
  for (int i = 0; i < frames / 2 + kPast; ++i) {
    even[i] = in[2 * (i - kPast)];
    odd[i] = in[2 * (i - kPast) + 1];
  }
  for (int frame = 0; frame < frames / 2; frame += kLanes) {
    const int middle = frame + kPast / 2;
    Floats sum = 0.5f * load(odd + middle);
    unrolled<HalfBandTaps().size()>(
        [&](int i) { sum = xsimd::fma(load(even + middle - i) + load(even + middle + 1 + i), Floats(taps[i]), sum); });
    store(out + frame, sum);
  }
}

// The histories do not fit in the cache, so each feed prefetches for a later one.
[[gnu::flatten]] void addFeeds(std::span<const FeedBlock> feeds) {
  constexpr size_t kFeedsAhead = 2;
  constexpr int kLineFrames = 16;
  for (size_t index = 0; index < feeds.size(); ++index) {
    const auto [in, out, frames, gain] = feeds[index];
    const float* upcoming = feeds[std::min(index + kFeedsAhead, feeds.size() - 1)].in;
    const auto addRun = [&](int frame, const auto& gainAt) {
      for (int line = 0; line < kRunFrames; line += kLineFrames) __builtin_prefetch(upcoming + frame + line);
      unrolled<kRunVectors>([&](int i) {
        const int at = frame + i * kLanes;
        store(out + at, xsimd::fma(load(in + at), gainAt(), load(out + at)));
      });
    };
    if (gain.slope == 0 && gain.curvature == 0) {
      for (int frame = 0; frame < frames; frame += kRunFrames) addRun(frame, [&] { return Floats(gain.start); });
      continue;
    }
    const Floats step(1.0f * kLanes / frames);
    Floats u = laneNumbers() * (1.0f / frames) - step;
    for (int frame = 0; frame < frames; frame += kRunFrames) {
      addRun(frame, [&] {
        u += step;
        return xsimd::fma(xsimd::fma(Floats(gain.curvature), u, Floats(gain.slope)), u, Floats(gain.start));
      });
    }
  }
}

// The patterns are the rows of a Hadamard matrix, repeated over the waves.
[[gnu::flatten]] void mixPatterns(const std::array<float*, kDiffusePatterns>& blocks, int frames) {
  const auto [first, second, third, fourth] = blocks;
  for (int frame = 0; frame < frames; frame += kLanes) {
    const Floats a = load(first + frame), b = load(second + frame), c = load(third + frame), d = load(fourth + frame);
    store(first + frame, (a + b) + (c + d));
    store(second + frame, (a - b) + (c - d));
    store(third + frame, (a + b) - (c + d));
    store(fourth + frame, (a - b) - (c - d));
  }
}

template <int kSums>
void addPulseRuns(const float* ring, int ringFrames, int head, std::span<const Pulse> pulses, int frames, float* out) {
  for (int frame = 0; frame < frames; frame += kSums * kLanes) {
    Floats sums[kSums];
    unrolled<kSums>([&](int i) { sums[i] = load(out + frame + i * kLanes); });
    for (const auto& [delayFrames, gain] : pulses) {
      const float* samples = ring + head - delayFrames + (delayFrames > head ? ringFrames : 0) + frame;
      unrolled<kSums>([&](int i) { sums[i] = xsimd::fma(load(samples + i * kLanes), Floats(gain), sums[i]); });
    }
    unrolled<kSums>([&](int i) { store(out + frame + i * kLanes, sums[i]); });
  }
}

[[gnu::flatten]] void addPulses(const float* ring, int ringFrames, int head, std::span<const Pulse> pulses, int frames,
                                float* out) {
  if (frames >= 8 * kLanes) return addPulseRuns<8>(ring, ringFrames, head, pulses, frames, out);
  addPulseRuns<kRunVectors>(ring, ringFrames, head, pulses, frames, out);
}

[[gnu::flatten]] void interleave(const WaveBlocks& in, int frames, WaveFrame* out) {
  for (int first = 0; first < kWaves; first += kLanes) {
    for (int frame = 0; frame < frames; frame += kLanes) {
      Floats square[kLanes];
      unrolled<kLanes>([&](int i) { square[i] = load(in[first + i].samples + frame); });
      xsimd::transpose(square, square + kLanes);
      unrolled<kLanes>([&](int i) { store(out[frame + i].waves + first, square[i]); });
    }
  }
}

[[gnu::flatten]] void deinterleave(const WaveFrame* in, WaveBlocks& out) {
  for (int first = 0; first < kWaves; first += kLanes) {
    for (int frame = 0; frame < kBlockFrames; frame += kLanes) {
      Floats square[kLanes];
      unrolled<kLanes>([&](int i) { square[i] = load(in[frame + i].waves + first); });
      xsimd::transpose(square, square + kLanes);
      unrolled<kLanes>([&](int i) { store(out[first + i].samples + frame, square[i]); });
    }
  }
}

// State-variable sections (trapezoidal, after Zavalishin), which stay quiet in single precision at a high Q.
class Crossover {
 public:
  Crossover(const AllpassPair& pair, CrossoverState& state, int firstLane)
      : state_(state),
        firstLane_(firstLane),
        sectionCount_(pair.sectionCount),
        twiceFrequency_(2 * pair.warpedFrequency),
        firstOrderGain_(pair.warpedFrequency / (1 + pair.warpedFrequency)) {
    const float g = pair.warpedFrequency;
    for (int i = 0; i < sectionCount_; ++i) {
      const float scale = 1 / (1 + g * (g + pair.damping[i]));
      sections_[i] = {scale, g * scale, -2 * pair.damping[i]};
    }
  }

  // Half the chains' sum is the low-pass, and half their difference the high-pass.
  Floats merge(Floats below, Floats above) {
    Floats first = 0.5f * (below + above);
    Floats second = firstOrder(0.5f * (below - above));
    for (int i = 0; i < sectionCount_; i += 2) {
      first = section(i, first);
      if (i + 1 < sectionCount_) second = section(i + 1, second);
    }
    return first + second;
  }

 private:
  struct Section {
    Floats stateGain, inputGain, outputGain;
  };

  Floats firstOrder(Floats in) {
    float* memory = state_.firstOrder.waves + firstLane_;
    const Floats change = (in - load(memory)) * firstOrderGain_;
    const Floats low = change + load(memory);
    store(memory, low + change);
    return low + low - in;
  }

  Floats section(int index, Floats in) {
    float* bandMemory = state_.sections[index][0].waves + firstLane_;
    float* lowMemory = state_.sections[index][1].waves + firstLane_;
    const Section& gains = sections_[index];
    const Floats oldBand = load(bandMemory), oldLow = load(lowMemory);
    const Floats band = xsimd::fma(in - oldLow, gains.inputGain, oldBand * gains.stateGain);
    store(bandMemory, xsimd::fms(Floats(2.0f), band, oldBand));
    store(lowMemory, xsimd::fma(band, twiceFrequency_, oldLow));
    return xsimd::fma(band, gains.outputGain, in);
  }

  CrossoverState& state_;
  int firstLane_;
  int sectionCount_;
  Floats twiceFrequency_;
  Floats firstOrderGain_;
  Section sections_[kMaxSections];
};

// The lower band is upsampled with zeros. Their images lie in the low-pass's stop band.
[[gnu::flatten]] void mergeBands(const WaveFrame* below, int step, const AllpassPair& pair, CrossoverState& state,
                                 std::span<WaveFrame> above) {
  for (int first = 0; first < kWaves; first += kLanes) {
    Crossover crossover(pair, state, first);
    for (size_t frame = 0; frame < above.size(); ++frame) {
      const size_t shift = step - 1;
      const Floats low = frame & shift ? Floats(0.0f) : load(below[frame >> shift].waves + first) * Floats(step);
      float* waves = above[frame].waves + first;
      store(waves, crossover.merge(low, load(waves)));
    }
  }
}

[[gnu::flatten]] int allpass(std::span<WaveFrame> delay, int position, float gain, WaveFrame* frames) {
  for (int frame = 0; frame < kBlockFrames; ++frame) {
    for (int first = 0; first < kWaves; first += kLanes) {
      const Floats delayed = load(delay[position].waves + first);
      const Floats stored = xsimd::fma(delayed, Floats(gain), load(frames[frame].waves + first));
      store(delay[position].waves + first, stored);
      store(frames[frame].waves + first, xsimd::fnma(stored, Floats(gain), delayed));
    }
    if (++position == std::ssize(delay)) position = 0;
  }
  return position;
}

[[gnu::flatten]] void addWaves(const WaveBlocks& in, const float* gains, float* out) {
  for (int frame = 0; frame < kBlockFrames; frame += kLanes) {
    Floats sum = load(out + frame);
    unrolled<kWaves>([&](int i) { sum = xsimd::fma(load(in[i].samples + frame), Floats(gains[i]), sum); });
    store(out + frame, sum);
  }
}

}  // namespace

const ReverbKernels kReverbKernels = {decimate,     addFeeds,   mixPatterns, addPulses, interleave,
                                      deinterleave, mergeBands, allpass,     addWaves};

}  // namespace earshot::dsp::EARSHOT_ISA
