// The gains of the reverb's input: how strongly a voice is sent to each feedback delay network (FDN).
//
// All FDNs ring with the same noise and differ only in its decay. So sending to several at once adds their envelopes,
// and any envelope can be fitted from them.
#pragma once

#include <span>

#include "dsp/reverb/fdn_kernels.h"

namespace earshot::dsp {

// One exponential decay. `decaySeconds` is its RT60.
struct Slope {
  double energy = 0;
  double decaySeconds = 0;
};
using Slopes = std::array<Slope, layout::TapTable::slopeCount>;

// The rate at which an FDN's amplitude falls.
double fdnNepersPerSecond(int fdn);

// For each FDN, the amplitude at which its noise, of power 1, begins. Decays outside the bank's range are clamped to
// it.
void fitSendWeights(const Slopes& slopes, int sampleRate, std::span<float, kFdnCount> weights);

}  // namespace earshot::dsp
