// Convolves a history with what a space's rays show, and with the geometric series that stands for the rest.
#include "propagation/routes/energy_history.h"

namespace earshot::rays {
namespace {

// Chosen by hand. More steps follow the swell of a long reverb more finely, and take longer. The shortest is 4 ms,
// which is finer than an envelope.
constexpr double kMaxSteps = 384, kShortestStepMetres = 1.4;

// Keeps products out of the denormals. It is 120 dB under the whole.
Octaves flushed(const Octaves& shares) {
  return perOctave(shares, shares, [](float share, float) { return share > 1e-12f ? share : 0; });
}

}  // namespace

EnergyHistory::EnergyHistory(double reachMetres)
    : stepMetres_(std::max(reachMetres / kMaxSteps, kShortestStepMetres)),
      shares_(static_cast<size_t>(reachMetres / stepMetres_) + 1) {
  shares_[0] = Octaves::all(1);
}

void EnergyHistory::convolveInto(std::span<const Octaves> shares, std::span<Octaves> sums) const {
  for (size_t delay = 0; delay < shares.size(); ++delay) {
    const Octaves share = flushed(shares[delay]);
    if (share.largest() == 0) continue;
    for (size_t step = delay; step < sums.size(); ++step) sums[step] = sums[step] + share * shares_[step - delay];
  }
}

EnergyHistory EnergyHistory::through(std::span<const Departure> departures, const Repetition& repetition) const {
  const size_t size = shares_.size();
  Octaves total;
  float shortestMetres = departures.front().timing.metres;
  for (const Departure& it : departures) {
    total = total + it.energy;
    shortestMetres = std::min(shortestMetres, it.timing.metres);
  }
  const Octaves perEnergy = total.map([](float energy) { return energy > 1e-30f ? 1 / energy : 0; });
  std::vector<Octaves> once(size), repeating(size), repeated(size);
  for (const auto& [timing, energy] : departures) {
    const double place = (timing.metres - shortestMetres) / stepMetres_ + 0.5;
    if (!(place < static_cast<double>(size))) continue;
    Octaves& sum = (timing.repeats ? repeating : once)[static_cast<size_t>(place)];
    sum = sum + energy * perEnergy;
  }

  EnergyHistory next = *this;
  next.firstMetres_ += shortestMetres;
  std::ranges::fill(next.shares_, Octaves{});
  convolveInto(once, next.shares_);
  convolveInto(repeating, repeated);
  // The period is a whole number of steps, so the share that it keeps is set to give the same rate of decay.
  const double period = std::max(std::round(repetition.metres / stepMetres_), 1.0);
  const Octaves kept = repetition.kept.map(
      [&](float share) { return share > 0 ? std::pow(share, period * stepMetres_ / repetition.metres) : 0; });
  for (size_t step = 0, back = static_cast<size_t>(period); step < size; ++step) {
    repeated[step] = repeated[step] * (Octaves::all(1) - kept);
    if (step >= back) repeated[step] = flushed(repeated[step] + repeated[step - back] * kept);
    next.shares_[step] = flushed(next.shares_[step] + repeated[step]);
  }
  return next;
}

Octaves EnergyHistory::Reader::until(double metres) {
  const std::vector<Octaves>& shares = history_.shares_;
  const double end =
      std::min((metres - history_.firstMetres_) / history_.stepMetres_, static_cast<double>(shares.size()));
  Octaves sum;
  while (place_ < end) {
    const double next = std::min(std::floor(place_) + 1, end);
    sum = sum + shares[static_cast<size_t>(place_)] * (next - place_);
    place_ = next;
  }
  return sum;
}

}  // namespace earshot::rays
