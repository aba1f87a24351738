#pragma once

#include "dsp/reverb/fdn_design.h"

namespace earshot::dsp {

// Any one noise swells and fades by chance, most of all in a narrow band, and every tail would inherit that as an
// error of level and decay. This trims the pulses' gains until the pressure of the lossless network has, in each
// band, the power of white noise throughout.
void balanceNetwork(NetworkDesign& design, int sampleRate);

}  // namespace earshot::dsp
