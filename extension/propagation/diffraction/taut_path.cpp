// Tightens a diffraction path, and works out its loss.
#include "propagation/diffraction/taut_path.h"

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
// A gap narrower than this passes sound in proportion to its width. Chosen by hand. More makes a door open more
// gradually, but takes sound from gaps that are really open.
constexpr double kOpenGapMetres = 0.1;
// The gap at a diffraction is measured from this far before it to this far after. Chosen by hand. More takes in
// obstacles that are no part of the gap.
constexpr double kThroatMetres = 0.15;
// Steps that find the gap's width, to under a millimetre. Chosen by hand. Each costs a few casts.
constexpr int kGapBisections = 7;

// The share of energy that is transmitted along the path. Its segments join end to end, so no wall can slip between two
// of them.
Bands transmittedAlong(const WorldView& view, Vec3 from, std::span<const EdgeContact> contacts, double lift,
                       const Vec3& end) {
  Bands energy = Bands::all(1), wall = Bands::all(1);
  for (size_t index = 0; index <= contacts.size(); ++index) {
    const bool isLast = index == contacts.size();
    const Vec3 to = isLast ? end : contacts[index].point() + contacts[index].edgeSpan.outwards * lift;
    const Transmission segment = transmissionBetween(view, from, to, SegmentKind::diffracted);
    if (!isLast && segment.endsBuried() && lift <= kEdgeLiftMetres) return {};
    // A diffraction point within a door is one crossing of it, not two.
    wall = minPerBand(wall, segment.energy);
    if (isLast || !segment.endsIn) energy = energy * std::exchange(wall, Bands::all(1));
    from = to;
  }
  return energy;
}

// The share of energy that the gap at one diffraction leaves, found by pulling the path away from its edges.
Bands energyThroughGap(const WorldView& view, const Vec3& before, std::span<const EdgeContact> diffraction,
                       const Vec3& after) {
  const auto throat = [](const EdgeContact& contact, const Vec3& towards) {
    const Vec3 lifted = contact.point() + contact.edgeSpan.outwards * kEdgeLiftMetres;
    return lerp(lifted, towards, std::min(0.5, kThroatMetres / distance(lifted, towards)));
  };
  const Vec3 from = throat(diffraction.front(), before), to = throat(diffraction.back(), after);
  const Bands close = transmittedAlong(view, from, diffraction, kEdgeLiftMetres, to),
              wide = transmittedAlong(view, from, diffraction, kOpenGapMetres, to);
  const auto isAsOpen = [&](const Bands& energy) { return energy.mid >= close.mid / 2; };
  if (isAsOpen(wide)) return Bands::all(1);
  double open = 0, shut = 1;
  Bands beside = wide;
  for (int step = 0; step < kGapBisections; ++step) {
    const double share = (open + shut) / 2;
    const Bands energy =
        transmittedAlong(view, from, diffraction, std::lerp(kEdgeLiftMetres, kOpenGapMetres, share), to);
    if (!isAsOpen(energy)) beside = maxPerBand(beside, energy);
    (isAsOpen(energy) ? open : shut) = share;
  }
  beside = minPerBand(beside * close.map([](float energy) { return 1 / std::max(energy, 1e-30f); }), Bands::all(1));
  return Bands::all(static_cast<float>(open)) + beside * (1 - open);
}

}  // namespace

bool DiffractionRules::isOneDiffraction(const EdgeContact& a, const EdgeContact& b) const {
  // To the nearest point of the edge, so that two jambs stay one diffraction when the path crosses them aslant.
  const Vec3 point = a.point();
  return distance(point, b.edgeSpan.at(b.edgeSpan.diffractionPointBetween(point, point))) <=
         oneDiffractionMetres + kSealMetres;
}

void TautPath::tighten(const SourceListenerPair& pair) {
  const auto before = [&](size_t index) { return index == 0 ? pair.listener : contacts[index - 1].point(); };
  const auto after = [&](size_t index) {
    return index + 1 == contacts.size() ? pair.source : contacts[index + 1].point();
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

void TautPath::evaluate(const WorldView& view, const SourceListenerPair& pair, const DiffractionRules& rules) {
  transmittedEnergy = {};
  energy = 0;
  if (contacts.empty()) return;

  std::vector<size_t> diffractionStarts;
  double metres = distance(contacts.back().point(), pair.source);
  for (size_t index = 0; index < contacts.size(); ++index) {
    if (index == 0 || !rules.isOneDiffraction(contacts[index - 1], contacts[index])) diffractionStarts.push_back(index);
    metres += distance(index ? contacts[index - 1].point() : pair.listener, contacts[index].point());
  }
  if (std::ssize(diffractionStarts) > rules.maxDiffractions) return;
  diffractionStarts.push_back(contacts.size());
  transmittedEnergy = transmittedAlong(view, pair.listener, contacts, kEdgeLiftMetres, pair.source);
  double diffractionEnergy = 1, deepestPathDifference = -1, deepestCorrection = 1;
  for (size_t diffraction = 0; diffraction + 1 < diffractionStarts.size(); ++diffraction) {
    const size_t first = diffractionStarts[diffraction], end = diffractionStarts[diffraction + 1];
    const Vec3 from = first ? contacts[first - 1].point() : pair.listener,
               to = end < contacts.size() ? contacts[end].point() : pair.source;
    double pathMetres = distance(contacts[end - 1].point(), to);
    for (size_t index = first; index < end; ++index)
      pathMetres += distance(index > first ? contacts[index - 1].point() : from, contacts[index].point());
    const double pathDifference = pathMetres - distance(from, to), full = rules.energyAfter(pathDifference);
    const double depth =
        std::max(pathDifference, length(perpendicularPart(contacts[first].point() - from, normalized(to - from))));
    const double fadedIn = std::pow(full, std::min(1.0, depth / rules.penumbraMetres));
    diffractionEnergy *= fadedIn;
    if (pathDifference > deepestPathDifference)
      std::tie(deepestPathDifference, deepestCorrection) = std::pair(pathDifference, full / fadedIn);
    transmittedEnergy =
        transmittedEnergy * energyThroughGap(view, from, std::span(contacts).subspan(first, end - first), to);
  }

  const double spreading = distance(pair.listener, pair.source) / metres;
  energy = diffractionEnergy * deepestCorrection * transmittedEnergy.mid * spreading * spreading;
}

}  // namespace earshot::rays
