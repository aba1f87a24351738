// How strongly a voice feeds each network. All networks ring with the same noise and differ only in its decay, so
// feeding several at once adds their envelopes, and any envelope can be fitted from them.
#pragma once

#include <span>

#include "dsp/primitives/kernels.h"

namespace earshot::dsp {

struct Slope {
  double energy = 0;
  double decaySeconds = 0;
};
using Slopes = std::array<Slope, layout::TapTable::slopeCount>;

// The rate at which a network's amplitude falls.
double networkNepersPerSecond(int network);

// Per network, the amplitude at which its noise, of power 1, begins. Decays beyond the bank's are held at its ends.
void fitLateWeights(const Slopes& slopes, int sampleRate, std::span<float, kNetworks> weights);

}  // namespace earshot::dsp
