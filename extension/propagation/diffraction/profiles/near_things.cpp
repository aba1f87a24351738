// What a diffraction path loses to the things beside it, such as the trees of a wood behind a wall. Each straight
// segment has a Fresnel zone of its own, and each thing's loss is independent of the others' (Epstein and Peterson).
#include "propagation/diffraction/profiles/fresnel_zone.h"
#include "propagation/diffraction/profiles/zone_obstacles.h"

namespace earshot::rays {
namespace {

// Of the ring's profiles, these two and their opposites are cut. They lean by 45°, so any upright or level thing that
// is long crosses two of the four.
constexpr int kProfiles[] = {1, 4};
// A thing this near a contact is part of the bend or of its aperture, which count it. From twice as far it counts in
// full. Chosen by hand: less counts the far jamb of a doorway twice, and more misses trunks beside a corner.
constexpr double kOwnMetres = 0.75;
// A thing this near a segment is one that the path runs along or passes through. It is the narrowest open gap.
constexpr double kTouchingMetres = 2e-3;
// A path with less than this share of the strongest one's mid-band amplitude loses what that one does. Chosen by hand.
// Less cuts more profiles, for paths that add little.
constexpr float kMeasuredShare = 0.3f;

// The listener or the source has no contact.
struct End {
  Vec3 point;
  const Contact* contact = nullptr;
  // Along the path, from the listener.
  double metres = 0;
};

// Across a silhouette, the zone closes at the contact. Along it, the zone is that of the whole path, which is wider.
// Returns the mean of their path differences at a point of a segment, over that of the segment alone.
double wideningAt(double metres, const End& from, const End& to, double wholeMetres) {
  const auto reduced = [](double before, double all) { return std::max(before * (all - before) / all, 1e-9); };
  return (1 + reduced(metres - from.metres, to.metres - from.metres) / reduced(metres, wholeMetres)) / 2;
}

Bands gainAlong(const WorldView& view, const Bands& wavenumbers, const End& from, const End& to, double wholeMetres) {
  const double metres = to.metres - from.metres;
  if (metres < kOwnMetres * ((from.contact != nullptr) + (to.contact != nullptr))) return Bands::all(1);
  const ProfileRing ring(from.point, to.point);
  // A thing that fills two of the four profiles leaves half of the amplitude. Small things count in all four. Large
  // ones count where they hide most, and not inside the bend: the slope of a hill is a bend once the path touches it.
  Bands energyPastSmall = Bands::all(1), gainPastLarge = Bands::all(1);
  const auto pass = [&](const ZoneObstacles& obstacles, const Vec3& side) {
    Bands gain = Bands::all(1);
    for (const ProfileObstacle& obstacle : obstacles) {
      const bool isLarge = std::isinf(obstacle.lastPathDifference);
      double weight = obstacle.nearest.y > kTouchingMetres;
      for (const End* end : {&from, &to}) {
        if (!end->contact) continue;
        weight *= std::clamp(distance(obstacle.nearest, {end == &to ? metres : 0, 0}) / kOwnMetres - 1, 0.0, 1.0);
        if (isLarge) weight *= std::clamp(std::numbers::sqrt2 * dot(side, end->contact->outwards), 0.0, 1.0);
      }
      if (weight == 0) continue;
      const Bands widened = wavenumbers * wideningAt(from.metres + obstacle.nearest.x, from, to, wholeMetres);
      const Bands hidden = shareCoveredBy(obstacle, widened, widened) * efficiencyOf(obstacle, wavenumbers);
      Bands& left = isLarge ? gain : energyPastSmall;
      left = left * (Bands::all(1) - hidden * (weight / 2));
    }
    gainPastLarge = minPerBand(gainPastLarge, gain);
  };
  for (const int index : kProfiles) {
    const SectionPlane plane = ring.at(index);
    const auto [one, other] = obstaclesOnBothSides(view, plane, metres);
    pass(one, plane.y);
    pass(other, -plane.y);
  }
  return amplitudeOf(energyPastSmall) * gainPastLarge;
}

// A bend counts as one segment from its first contact to its last.
Bands gainOf(const WorldView& view, const Bands& wavenumbers, const DiffractionPath& path) {
  Bands gain = Bands::all(1);
  End from{path.listener};
  const double wholeMetres = path.metres();
  const auto goTo = [&](const Vec3& point, const Contact* contact) {
    const End to{point, contact, from.metres + distance(from.point, point)};
    gain = gain * gainAlong(view, wavenumbers, std::exchange(from, to), to, wholeMetres);
  };
  for (const Bend& bend : path.bends()) {
    goTo(bend.contacts.front().point, &bend.contacts.front());
    goTo(bend.contacts.back().point, &bend.contacts.back());
  }
  goTo(path.source, nullptr);
  return gain;
}

// Both sides of a trunk pass the same things: each lies in the other's first Fresnel zone, in the mid band.
bool sharesZone(const DiffractionPath& a, const DiffractionPath& b, const Bands& wavenumbers) {
  const double radius = std::sqrt(2 * kPi / wavenumbers.mid * Bend{a.listener, a.contacts, a.source}.reducedMetres());
  return distance(a.contacts.front().point, b.contacts.front().point) < radius &&
         distance(a.contacts.back().point, b.contacts.back().point) < radius;
}

}  // namespace

void passNearThings(const WorldView& view, const Bands& wavenumbers, std::span<DiffractionPath> paths) {
  if (paths.empty()) return;
  const DiffractionPath& strongest = paths.front();
  const float measuredGain = kMeasuredShare * strongest.relativeGain().mid;
  const Bands ofStrongest = gainOf(view, wavenumbers, strongest);
  for (DiffractionPath& path : paths) {
    const bool isAlike = path.relativeGain().mid < measuredGain || sharesZone(strongest, path, wavenumbers);
    const Bands gain = isAlike ? ofStrongest : gainOf(view, wavenumbers, path);
    path.shapeGain = path.shapeGain * gain;
    path.gain = path.gain * gain;
  }
}

}  // namespace earshot::rays
