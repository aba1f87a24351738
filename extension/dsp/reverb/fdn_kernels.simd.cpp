// SIMD loops for the reverb: the FDN's sums and Hadamard matrix, and the crossovers at its input.
#include "dsp/reverb/fdn_kernels.h"

#include "dsp/primitives/simd_vector.h"

namespace earshot::dsp::EARSHOT_ISA {
namespace {

[[gnu::flatten]] void sum(const ScaledSignal* terms, int termCount, float* out) {
  constexpr int kSums = 8;
  for (int frame = 0; frame < kBlockFrames; frame += kSums * kLanes) {
    Floats sums[kSums];
    unrolled<kSums>([&](int i) { sums[i] = Floats(0.0f); });
    for (int term = 0; term < termCount; ++term) {
      const Floats gain(terms[term].gain);
      const float* samples = terms[term].samples + frame;
      unrolled<kSums>([&](int i) { sums[i] = xsimd::fma(load(samples + i * kLanes), gain, sums[i]); });
    }
    unrolled<kSums>([&](int i) { store(out + frame + i * kLanes, sums[i]); });
  }
}

void hadamard(Floats* values) {
  unrolled<4>([&](int stage) {
    unrolled<kFdnLines>([&](int i) {
      const int partner = i | (1 << stage);
      if (partner == i) return;
      const Floats difference = values[i] - values[partner];
      values[i] += values[partner];
      values[partner] = difference;
    });
  });
}

[[gnu::flatten]] void mixFeedback(const Block* lines, float* const* out) {
  for (int frame = 0; frame < kBlockFrames; frame += kLanes) {
    Floats values[kFdnLines];
    unrolled<kFdnLines>([&](int i) { values[i] = load(lines[i].samples + frame); });
    hadamard(values);
    unrolled<kFdnLines>([&](int i) { store(out[i] + frame, values[i]); });
  }
}

[[gnu::flatten]] void mixOutputs(const Block* lines, Block* out) {
  for (int frame = 0; frame < kBlockFrames; frame += kLanes) {
    Floats values[kFdnLines];
    unrolled<kFdnLines>([&](int i) {
      const Floats samples = load(lines[i].samples + frame);
      values[i] = kOutputSigns[i] > 0 ? samples : -samples;
    });
    hadamard(values);
    unrolled<kFdnOutputs>([&](int i) { store(out[i].samples + frame, values[i]); });
  }
}

// State-variable sections (trapezoidal, after Zavalishin), which stay quiet in single precision at a high Q.
class Crossover {
 public:
  Crossover(const AllpassPair& pair, AllpassState& state, int firstLane)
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
    float* memory = state_.firstOrder + firstLane_;
    const Floats change = (in - load(memory)) * firstOrderGain_;
    const Floats low = change + load(memory);
    store(memory, low + change);
    return low + low - in;
  }

  Floats section(int index, Floats in) {
    float* bandMemory = state_.sections[index][0] + firstLane_;
    float* lowMemory = state_.sections[index][1] + firstLane_;
    const Section& gains = sections_[index];
    const Floats oldBand = load(bandMemory), oldLow = load(lowMemory);
    const Floats band = xsimd::fma(in - oldLow, gains.inputGain, oldBand * gains.stateGain);
    store(bandMemory, xsimd::fms(Floats(2.0f), band, oldBand));
    store(lowMemory, xsimd::fma(band, twiceFrequency_, oldLow));
    return xsimd::fma(band, gains.outputGain, in);
  }

  AllpassState& state_;
  int firstLane_;
  int sectionCount_;
  Floats twiceFrequency_;
  Floats firstOrderGain_;
  Section sections_[kMaxSections];
};

// A recursive filter cannot be vectorised over time, so each SIMD lane takes one FDN.
[[gnu::flatten]] void mergeBands(const BandBlocks* in, const AllpassPair* crossovers, AllpassState* states,
                                 Block* out) {
  for (int first = 0; first < kFdnGroupSize; first += kLanes) {
    Crossover lower(crossovers[0], states[0], first);
    Crossover upper(crossovers[1], states[1], first);
    for (int frame = 0; frame < kBlockFrames; frame += kLanes) {
      Floats bands[kBands][kLanes];
      for (int band = 0; band < kBands; ++band) {
        unrolled<kLanes>([&](int i) { bands[band][i] = load(in[first + i][band].samples + frame); });
        xsimd::transpose(bands[band], bands[band] + kLanes);
      }
      Floats merged[kLanes];
      for (int i = 0; i < kLanes; ++i) merged[i] = lower.merge(bands[0][i], bands[1][i]);
      for (int i = 0; i < kLanes; ++i) merged[i] = upper.merge(merged[i], bands[2][i]);
      xsimd::transpose(merged, merged + kLanes);
      unrolled<kLanes>([&](int i) { store(out[first + i].samples + frame, merged[i]); });
    }
  }
}

}  // namespace

const FdnKernels kFdnKernels = {sum, mixFeedback, mixOutputs, mergeBands};

}  // namespace earshot::dsp::EARSHOT_ISA
