// Tightens a diffraction path, and works out its loss.
#include "propagation/diffraction/edges/taut_path.h"

#include "propagation/diffraction/aperture.h"
#include "propagation/diffraction/silhouette_shape.h"
#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

// The most passes over the contacts. Chosen by hand. Fewer leave a path slack where edges are close together.
constexpr int kSweeps = 40;
// Successive over-relaxation: two edges close together hold each other back, and overshooting settles them in tens of
// sweeps. Chosen by hand. It must stay under 2, and nearer to that it oscillates.
constexpr double kOverRelaxation = 1.6;
// Sweeps end once no contact moves further. Chosen by hand. Less takes more sweeps.
constexpr double kSettledMetres = 1e-5;
// A narrower gap is a slit. Chosen by hand: a wider one passes more than a corner does. More takes more casts.
constexpr double kSlitMetres = 0.15;
// The gap at a diffraction is measured from this far before it to this far after. Chosen by hand. More takes in
// obstacles that are no part of the gap.
constexpr double kThroatMetres = 0.15;
// Steps that find the gap's width, to under a millimetre. Chosen by hand. Each costs a few casts.
constexpr int kGapBisections = 7;
// Edges this near each other, such as the two of a thin wall's end, are one bend. Chosen by hand. With less, a wall
// that is built of layers diffracts twice.
constexpr double kCloseMetres = 0.3;
// A tightened path that transmits more than this share of energy has run into nothing.
constexpr float kUnobstructedEnergy = 0.99f;
// A segment that transmits less than this share of energy may go round what blocks it, by up to this path difference.
// Chosen by hand: more cuts profiles for segments that pass through a door, or round things that need a bend of their
// own.
constexpr float kBlockedEnergy = 0.01f;
constexpr double kSmallObstacleMetres = 0.5;
// A tightened path may catch on this many edges, each one of this many near the blocked segment. Chosen by hand: fewer
// leave a long way slack, and more take longer over a segment that passes through a wall.
constexpr int kMaxCaught = 12;
constexpr size_t kCaughtCandidates = 24;
// Chosen by hand. More catches a path on edges that do not get it past the wall.
constexpr double kThickestWallMetres = 1.5;

Bands energyRoundObstacle(const PathContext& context, const Vec3& from, const Vec3& to) {
  const WaysRound ways = findWaysRound(context.view, {from, to, context.line.wavenumbers}, kSmallObstacleMetres);
  if (ways.isGrazing) {
    const Bands gain = measureLitZone(context.view, {from, to, context.line.wavenumbers}).gain;
    return gain * gain;
  }
  Bands energy;
  for (const DiffractionPath& way : ways.paths) energy = energy + way.gain * way.gain;
  return minPerBand(energy, Bands::all(1));
}

// The share of energy that is transmitted along the path. Its segments join end to end, so no wall can slip between two
// of them.
Bands transmittedAlong(const PathContext& context, Vec3 from, std::span<const EdgeContact> contacts, double lift,
                       const Vec3& end) {
  Bands energy = Bands::all(1), wall = Bands::all(1);
  for (size_t index = 0; index <= contacts.size(); ++index) {
    const bool isLast = index == contacts.size();
    const Vec3 to = isLast ? end : contacts[index].point() + contacts[index].edgeSpan.outwards * lift;
    Transmission segment = transmissionBetween(context.view, from, to, SegmentKind::diffracted);
    if (!isLast && segment.endsBuried() && lift <= kEdgeLiftMetres) return {};
    if (context.goesRoundObstacles && !segment.endsIn && segment.energy.mid < kBlockedEnergy)
      segment.energy = maxPerBand(segment.energy, energyRoundObstacle(context, from, to));
    // A diffraction point within a door is one crossing of it, not two.
    wall = minPerBand(wall, segment.energy);
    if (isLast || !segment.endsIn) energy = energy * std::exchange(wall, Bands::all(1));
    from = to;
  }
  return energy;
}

// The amplitude that the gap at one bend leaves. Its width is found by pulling the path away from its edges.
Bands gainThroughGap(const PathContext& whole, const Bend& bend, std::span<const EdgeContact> edges) {
  const PathContext context{whole.view, whole.line};
  const Bands& wavenumbers = context.line.wavenumbers;
  const auto throat = [](const EdgeContact& contact, const Vec3& towards) {
    const Vec3 lifted = contact.point() + contact.edgeSpan.outwards * kEdgeLiftMetres;
    return lerp(lifted, towards, std::min(0.5, kThroatMetres / distance(lifted, towards)));
  };
  const Vec3 from = throat(edges.front(), bend.from), to = throat(edges.back(), bend.to);
  const Bands wide = transmittedAlong(context, from, edges, kSlitMetres, to);
  const Bands close = wide.mid == 1 ? wide : transmittedAlong(context, from, edges, kEdgeLiftMetres, to);
  const auto isAsOpen = [&](const Bands& energy) { return energy.mid >= close.mid / 2; };
  if (isAsOpen(wide)) return lengthFactor(context.view, bend, 2 * kSlitMetres, wavenumbers);
  double open = kEdgeLiftMetres, shut = kSlitMetres;
  Bands beside = wide;
  for (int step = 0; step < kGapBisections; ++step) {
    const double lift = (open + shut) / 2;
    const Bands energy = transmittedAlong(context, from, edges, lift, to);
    if (!isAsOpen(energy)) beside = maxPerBand(beside, energy);
    (isAsOpen(energy) ? open : shut) = lift;
  }
  beside = minPerBand(beside * close.map([](float energy) { return 1 / std::max(energy, 1e-30f); }), Bands::all(1));
  const Slit slit{open, distance(edges.front().point(), edges.back().point())};
  const Bands inSlit = minPerBand(slitFactor(slit, bend, bendGain(bend, wavenumbers, 0), wavenumbers), Bands::all(1));
  // The slit's loss fades out at the widest that is measured.
  const double wideness = std::max(2 * open / kSlitMetres - 1, 0.0);
  const Bands energy = inSlit * inSlit + (Bands::all(1) - inSlit * inSlit) * wideness;
  return amplitudeOf(energy + beside * (Bands::all(1) - energy));
}

// Whether the path runs along a face that both edges border, as over a roof or round the side of a house.
bool shareAFace(const EdgeContact& a, const EdgeContact& b) {
  // Two round edges that face much the same way lie on one smooth wall.
  if (a.edgeSpan.isRound && b.edgeSpan.isRound) return dot(a.edgeSpan.outwards, b.edgeSpan.outwards) > 0.5;
  const auto leavesAlongFace = [](const EdgeContact& from, const EdgeContact& to) {
    const Vec3 heading = normalized(perpendicularPart(to.point() - from.point(), from.edgeSpan.axis));
    return std::max(dot(heading, from.edgeSpan.wingA), dot(heading, from.edgeSpan.wingB)) > 0.9999;
  };
  return dot(a.edgeSpan.outwards, b.edgeSpan.outwards) > -0.01 && leavesAlongFace(a, b) && leavesAlongFace(b, a);
}

double lengthOf(const LineOfSight& line, std::span<const EdgeContact> contacts) {
  double metres = 0;
  Vec3 from = line.listener;
  for (const EdgeContact& contact : contacts) metres += distance(std::exchange(from, contact.point()), contact.point());
  return metres + distance(from, line.source);
}

// Adds a contact where the path has been pulled into a sharp edge. False where it has not, or no edge will do without
// making it longer than `longestMetres`.
bool catchOnEdge(const PathContext& context, std::vector<EdgeContact>& contacts, double longestMetres) {
  const double spareMetres = longestMetres - lengthOf(context.line, contacts);
  const WorldView& view = context.view;
  const WorldView level{view.world, view.ignoredBody, true, view.ignoredParts};
  const auto lifted = [](const EdgeContact& contact) {
    return contact.point() + contact.edgeSpan.outwards * kEdgeLiftMetres;
  };
  Vec3 from = context.line.listener;
  for (size_t index = 0; index <= contacts.size(); ++index) {
    const Vec3 to = index < contacts.size() ? lifted(contacts[index]) : context.line.source;
    if (level.isBlocked(Ray::between(from, to))) {
      for (const EdgeSpan& span : edgeSpansBetween(level, from, to, kCaughtCandidates)) {
        const EdgeContact caught{span, span.diffractionPointBetween(from, to)};
        const Vec3 point = lifted(caught);
        // The other corner of a thick wall may still be in the way.
        const auto leadsTo = [&](const Vec3& end) {
          const Ray ray = Ray::between(end, point);
          return !level.isBlocked({ray.origin, ray.direction, std::max(ray.length - kThickestWallMetres, 0.0)});
        };
        if (!span.diffracts(from, to) ||
            distance(from, point) + distance(point, to) > distance(from, to) + spareMetres || !leadsTo(from) ||
            !leadsTo(to) || (level.isBlocked(Ray::between(from, point)) && level.isBlocked(Ray::between(point, to))))
          continue;
        contacts.insert(contacts.begin() + static_cast<ptrdiff_t>(index), caught);
        return true;
      }
    }
    from = to;
  }
  return false;
}

}  // namespace

bool areClose(const EdgeContact& a, const EdgeContact& b) {
  // To the nearest point of the edge, so that two jambs stay one bend when the path crosses them aslant.
  const Vec3 point = a.point();
  return distance(point, b.edgeSpan.at(b.edgeSpan.diffractionPointBetween(point, point))) <= kCloseMetres + kSealMetres;
}

void TautPath::tighten(const LineOfSight& line) {
  const auto before = [&](size_t index) { return index == 0 ? line.listener : contacts[index - 1].point(); };
  const auto after = [&](size_t index) {
    return index + 1 == contacts.size() ? line.source : contacts[index + 1].point();
  };
  for (;;) {
    double moved = 1;
    for (int sweep = 0; sweep < kSweeps && moved > kSettledMetres; ++sweep) {
      moved = 0;
      const double relaxation = sweep == 0 || sweep + 2 >= kSweeps ? 1 : kOverRelaxation;
      for (size_t index = 0; index < contacts.size(); ++index) {
        EdgeContact& contact = contacts[index];
        const double step = contact.edgeSpan.diffractionPointBetween(before(index), after(index)) - contact.metres;
        contact.metres = std::clamp(contact.metres + step * relaxation, contact.edgeSpan.from, contact.edgeSpan.to);
        moved = std::max(moved, std::abs(step));
      }
    }
    size_t slack = 0;
    while (slack < contacts.size() && contacts[slack].edgeSpan.diffracts(before(slack), after(slack))) ++slack;
    if (slack == contacts.size()) return;
    contacts.erase(contacts.begin() + static_cast<ptrdiff_t>(slack));
  }
}

void TautPath::evaluate(const PathContext& context) {
  const LineOfSight& line = context.line;
  path = {line.listener, line.source, {}, 0, {}, {}};
  transmittedEnergy = {};
  energy = 0;
  if (contacts.empty()) return;
  for (size_t index = 0; index < contacts.size(); ++index) {
    const EdgeContact& contact = contacts[index];
    const bool goesOn =
        index > 0 && (areClose(contacts[index - 1], contact) || shareAFace(contacts[index - 1], contact));
    path.contacts.push_back({contact.point(), contact.edgeSpan.axis, contact.edgeSpan.outwards, !goesOn});
  }
  transmittedEnergy = transmittedAlong(context, line.listener, contacts, kEdgeLiftMetres, line.source);
  if (transmittedEnergy.sum() == 0) return;
  path.shapeGain = amplitudeOf(transmittedEnergy);
  measureWedges(context.view, path);
  std::span<const EdgeContact> rest(contacts);
  for (const Bend& bend : path.bends()) {
    path.shapeGain = path.shapeGain * gainThroughGap(context, bend, rest.first(bend.contacts.size()));
    rest = rest.subspan(bend.contacts.size());
  }
  path.evaluate(line.wavenumbers);
  energy = std::pow(static_cast<double>(path.relativeGain().mid), 2);
}

TautPath tightened(const PathContext& context, TautPath slack, double allowedMetres) {
  TautPath taut = slack;
  taut.tighten(context.line);
  const double longestMetres = std::max(lengthOf(context.line, slack.contacts), allowedMetres) + kSmallObstacleMetres;
  for (int count = 0; context.goesRoundObstacles && count < kMaxCaught; ++count) {
    if (!catchOnEdge(context, taut.contacts, longestMetres)) break;
    taut.tighten(context.line);
  }
  taut.evaluate(context);
  if (taut.transmittedEnergy.mid > kUnobstructedEnergy) return taut;
  slack.evaluate(context);
  return slack.energy > taut.energy * kTighteningGain ? slack : taut;
}

}  // namespace earshot::rays
