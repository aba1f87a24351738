// How a sound's energy is spread over the lengths of its paths, in even steps. In each octave the steps add up to 1.
#pragma once

#include "propagation/routes/particles.h"

namespace earshot::rays {

class EnergyHistory {
 public:
  // An impulse, with room for paths of so many metres.
  explicit EnergyHistory(double reachMetres);

  // The same sound once it has crossed a space. It takes the way out to be independent of the way in.
  EnergyHistory through(std::span<const Departure> departures, const Repetition& repetition) const;

  class Reader {
   public:
    explicit Reader(const EnergyHistory& history) : history_(history) {}

    // The shares since the last call.
    Octaves until(double metres);
    bool hasEnded() const { return place_ >= static_cast<double>(history_.shares_.size()); }

   private:
    const EnergyHistory& history_;
    // In steps.
    double place_ = 0;
  };

 private:
  // Adds `shares`, each step of which delays the whole of this history.
  void convolveInto(std::span<const Octaves> shares, std::span<Octaves> sums) const;

  double firstMetres_ = 0, stepMetres_;
  std::vector<Octaves> shares_;
};

}  // namespace earshot::rays
