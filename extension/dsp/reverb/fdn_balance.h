// Calibrates the FDNs' input pulses at start-up, so that every decay has the right level and slope.
#pragma once

#include "dsp/reverb/fdn_design.h"

namespace earshot::dsp {

// Any one noise swells and fades by chance, most of all in a narrow band. All reverb is made of the same noise, so that
// would not average out: it would be a bias of up to half a decibel, and several percent of decay. This trims the
// pulses' gains until the pressure output of the lossless FDN has the power of white noise, in each band at all times.
void balanceFdn(FdnDesign& design, int sampleRate);

}  // namespace earshot::dsp
