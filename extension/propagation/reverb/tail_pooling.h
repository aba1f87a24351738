// Steadies a tail that rests on few rays, by a ratio estimator. Once sound has spread through a place, a source gets a
// fixed share of all that the rays carry. Spans whose shares agree within their noise get one share, from all their
// rays.
#pragma once

#include "propagation/reverb/echogram_average.h"
#include "propagation/reverb/ray_batch.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

// For each bin of an echogram: the carried energy by octave, and then its variance.
inline constexpr size_t kCarriedSize = 2 * kOctaveCount * layout::Echogram::binCount;

// With the same weights as `average` gives the batches.
void blendCarriedEnergy(RayBatches batches, const SourceListenerPair& pair, const EchogramAverage& average,
                        std::span<double> carried);

// Writes `pooled`: the echogram, with its noisy spans replaced. `spans` are its rows of layout::EchogramSpan.
void poolTail(std::span<const double> echogram, std::span<const double> spans, std::span<const double> carried,
              std::span<double> pooled);

}  // namespace earshot::rays
