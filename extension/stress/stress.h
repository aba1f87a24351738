// Runs that work the kernels hard, for the sanitizers to watch. tests/sanitizers builds and starts them.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <stdexcept>
#include <string>

namespace earshot::stress {

struct Setup {
  uint32_t seed = 0;
  std::span<const uint8_t> hrtf;
};

// How often each thing happened, so that a test can tell a clean run from an empty one.
using Counts = std::map<std::string, int>;

// A main, a simulation and an audio thread on one renderer.
Counts crossAudioThreads(const Setup& setup);
// A main and an audio thread on one convolution.
Counts crossConvolution(const Setup& setup);
// Damaged HRTF sets are refused, or played.
Counts damageHrtf(const Setup& setup);
// Threads solve sounds in worlds that another builds: of sound geometry, and then of broken.
Counts shareWorlds(const Setup& setup);

// Each breaks a rule of the renderer, which has to be caught inside it.
Counts plantOverrun(const Setup& setup);
Counts plantMisalignment(const Setup& setup);
Counts plantRace(const Setup& setup);
Counts plantAllocation(const Setup& setup);
Counts plantRelease(const Setup& setup);

inline void require(bool isMet, const char* what) {
  if (!isMet) throw std::logic_error(what);
}

}  // namespace earshot::stress
