// Solves each chain for one source by the image method, and turns the strongest early reflections into taps.
#pragma once

#include "propagation/reflections/surface_chains.h"
#include "propagation/source_listener_pair.h"

namespace earshot::rays {

struct ReflectionOutput {
  // A quick solve casts no rays for a path that cannot win a tap, or for a new one of the highest order. Those are most
  // of the paths to try, and the weakest.
  bool isQuick() const { return overflowEchogram.empty(); }

  // layout::Tap rows, strongest first. The first `heldCount` are the last taps, which are favoured to stay.
  std::span<double> taps;
  int heldCount = 0;
  // An echogram, which gets the paths that do not fit.
  std::span<double> overflowEchogram;
  // Set to 1, by index, for each chain that carries sound.
  std::span<uint8_t> used;
  // Where it is not empty, each tap gets a layout::BouncesRow.
  std::span<double> bounces;
};

// Returns the number of taps.
int solveReflections(const World& world, const ChainSet& chains, const SourceListenerPair& pair,
                     std::span<const double> trajectory, const ReflectionOutput& output);

}  // namespace earshot::rays
