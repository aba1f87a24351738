// Designs the steep elliptic crossovers that keep the reverb's octaves apart.
#pragma once

#include "dsp/reverb/reverb_kernels.h"

namespace earshot::dsp {

// A power-complementary elliptic crossover of order 2·sectionCount + 1. `selectivity` is the edge of its
// pass band over the edge of its stop band.
AllpassPair designCrossover(double cycles, int sectionCount, double selectivity);
// The group delay of both its outputs.
double delayFramesOf(const AllpassPair& pair, double cycles);

}  // namespace earshot::dsp
