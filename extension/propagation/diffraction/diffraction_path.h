// A diffraction path, whichever way it was found, and what its bends take from the sound.
#pragma once

#include <span>
#include <vector>

#include "geometry/vec.h"

namespace earshot::rays {

// Where a taut path touches a silhouette.
struct Contact {
  Vec3 point;
  // Unit vectors: along the silhouette, and from it into the open air.
  Vec3 tangent, outwards;
  // A bend is a run of contacts that one surface joins, such as both corners of a wall's end, or the top of a hill.
  bool startsBend = true;
  // The angle of the open air round it, in half turns: 2 for a sheet, and 1.5 for the corner of a house. It is 2 as
  // well where its faces are short or curved.
  double wedge = 2;
};

// Some contacts of a path, and the points before and after them.
struct Bend {
  // The distance that stands for both of its segments in the size of a Fresnel zone.
  double reducedMetres() const {
    const double across = distance(contacts.front().point, contacts.back().point) / 2;
    const double before = distance(from, contacts.front().point) + across,
                 after = distance(contacts.back().point, to) + across;
    return std::max(before * after / std::max(before + after, 1e-9), 1e-3);
  }
  double metres() const;

  Vec3 from;
  std::span<const Contact> contacts;
  Vec3 to;
};

struct DiffractionPath {
  bool isEmpty() const { return contacts.empty(); }
  std::vector<Bend> bends() const;
  double metres() const { return Bend{listener, contacts, source}.metres(); }
  // Sets `gain`.
  void evaluate(const Bands& wavenumbers);
  // The amplitude against that of the straight line with nothing in the way.
  Bands relativeGain() const { return isEmpty() ? Bands{} : gain * (distance(listener, source) / metres()); }

  Vec3 listener, source;
  // From the listener's side.
  std::vector<Contact> contacts;
  // Of the surface that it goes round, along the path. 0 for sharp edges.
  double radiusMetres = 0;
  // The amplitude against what it would be if each silhouette were straight and endless, with only air round it.
  Bands shapeGain = Bands::all(1);
  // The amplitude against free field over the path's own length.
  Bands gain;
};

// The amplitude in the shadow of a straight, sharp edge. It is a half at the border of the shadow.
Bands edgeShadowGain(const Bands& wavenumbers, double pathDifferenceMetres);
// The same outside the shadow, where it rises to 1.
Bands edgeLitGain(const Bands& wavenumbers, double pathDifferenceMetres);
// What a rigid, round surface adds to a sharp edge's amplitude.
Bands roundSurfaceGain(const Bands& wavenumbers, double radiusMetres, double reducedMetres, double turnRadians);
Bands bendGain(const Bend& bend, const Bands& wavenumbers, double radiusMetres);

}  // namespace earshot::rays
