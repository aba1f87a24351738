// Designs the steep elliptic crossovers that keep the reverb's three bands apart.
#pragma once

#include "dsp/reverb/fdn_kernels.h"

namespace earshot::dsp {

// A power-complementary elliptic crossover of order 2·sectionCount + 1. `selectivity` is the edge of its
// pass band over the edge of its stop band.
AllpassPair designCrossover(double cycles, int sectionCount, double selectivity);

}  // namespace earshot::dsp
