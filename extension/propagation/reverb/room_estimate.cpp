#include "propagation/reverb/room_estimate.h"

namespace earshot::rays {
namespace {

// A leg of more than this many times the upper quartile has left the space, by a door or a window.
constexpr double kLongestPerQuartile = 3;
// Sound that has left after this much of its way, 20 ms, is heard as part of the direct sound.
constexpr double kLingeringMetres = 7;
constexpr float kMostKeptPerLeg = 0.995f;

}  // namespace

double Reverberation::longestInside() const {
  std::vector<double> lengths;
  lengths.reserve(legs_.size());
  for (const Leg& leg : legs_) {
    if (leg.index > 0 && leg.metres < kEscaped) lengths.push_back(leg.metres);
  }
  if (lengths.empty()) return 0;
  const auto quartile = lengths.begin() + std::ssize(lengths) * 3 / 4;
  std::ranges::nth_element(lengths, quartile);
  return kLongestPerQuartile * *quartile;
}

// Energy density is track length over volume. First legs give neither: they tell where the origin is, and by a wall
// or under a table they are short in a space of any size.
Bands Reverberation::energy() const {
  const double longest = longestInside();
  double rays = 0, tried = 0, stayed = 0, metres = 0, fourthPowers = 0;
  Bands first, later;
  bool isInside = false;
  for (const Leg& leg : legs_) {
    if (leg.index == 0) {
      ++rays;
      first = first + leg.kept;
      isInside = true;
    } else if (isInside) {
      ++tried;
      isInside = leg.metres <= longest;
      if (!isInside) continue;
      ++stayed;
      metres += leg.metres;
      fourthPowers += leg.metres * leg.metres * leg.metres * leg.metres;
      later = later + leg.kept;
    }
  }
  if (!(fourthPowers > 0)) return {};
  // The volume of a convex body from the moments of its chords (Cauchy; Hostinský).
  const double cubicMetres = kPi / 3 * fourthPowers / metres;
  const double lingering = std::pow(stayed / tried, kLingeringMetres * stayed / metres);
  const Bands legs = (later * (1 / tried)).map([](float kept) { return 1 / (1 - std::min(kept, kMostKeptPerLeg)); });
  return first * legs * (4 * kPi * lingering * metres / (tried * rays * cubicMetres));
}

}  // namespace earshot::rays
