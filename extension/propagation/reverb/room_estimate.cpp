// Estimates a room's volume and reverberant energy from the lengths and losses of diffuse segments.
#include "propagation/reverb/room_estimate.h"

namespace earshot::rays {
namespace {

// A segment of more than this many times the upper quartile has left the space, by a door or a window. Chosen by hand.
// More counts the next room as part of this one; less cuts off the length of a corridor.
constexpr double kLongestPerQuartile = 3;
// Sound that leaves within this much path, 20 ms, is heard as part of the direct sound, so a corner outdoors is no
// room. Chosen by hand. More discounts half-open spaces further.
constexpr double kLingeringMetres = 7;
// Limits the reverb of a room that absorbs nothing to 200 bounces' worth, 23 dB. Chosen by hand. Less understates very
// live rooms.
constexpr float kMaxKeptPerSegment = 0.995f;

}  // namespace

double RoomEstimate::longestInside() const {
  std::vector<double> lengths;
  lengths.reserve(segments_.size());
  for (const Segment& segment : segments_) {
    if (segment.index > 0 && segment.metres < kEscaped) lengths.push_back(segment.metres);
  }
  if (lengths.empty()) return 0;
  const auto quartile = lengths.begin() + std::ssize(lengths) * 3 / 4;
  std::ranges::nth_element(lengths, quartile);
  return kLongestPerQuartile * *quartile;
}

// Energy density is track length over volume. First segments give neither: they tell where the origin is, and by a wall
// or under a table they are short in a space of any size.
Bands RoomEstimate::energy() const {
  const double longest = longestInside();
  double rays = 0, tried = 0, stayed = 0, metres = 0, fourthPowers = 0;
  Bands first, later;
  bool isInside = false;
  for (const Segment& segment : segments_) {
    if (segment.index == 0) {
      ++rays;
      first = first + segment.kept;
      isInside = true;
    } else if (isInside) {
      ++tried;
      isInside = segment.metres <= longest;
      if (!isInside) continue;
      ++stayed;
      metres += segment.metres;
      fourthPowers += segment.metres * segment.metres * segment.metres * segment.metres;
      later = later + segment.kept;
    }
  }
  if (!(fourthPowers > 0)) return {};
  // The volume of a convex body from the moments of its chords (Cauchy; Hostinský).
  const double cubicMetres = kPi / 3 * fourthPowers / metres;
  const double lingering = std::pow(stayed / tried, kLingeringMetres * stayed / metres);
  const Bands segments =
      (later * (1 / tried)).map([](float kept) { return 1 / (1 - std::min(kept, kMaxKeptPerSegment)); });
  return first * segments * (4 * kPi * lingering * metres / (tried * rays * cubicMetres));
}

}  // namespace earshot::rays
