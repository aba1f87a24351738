#include "propagation/diffraction/taut_path.h"

#include "propagation/direct/transmission.h"

namespace earshot::rays {
namespace {

constexpr int kSweeps = 40;
// Two edges close together hold each other back; overshooting gets them there in tens of sweeps.
constexpr double kOvershoot = 1.6;
constexpr double kSettledMetres = 1e-5;
// A gap narrower than this passes sound in proportion to its width.
constexpr double kOpenGapMetres = 0.1;
// The gap at a bend is measured from this far before it to this far after.
constexpr double kThroatMetres = 0.15;
constexpr int kGapBisections = 7;

// The legs join end to end, so no wall can slip between two of them.
Bands energyPast(const View& view, Vec3 from, std::span<const Contact> contacts, double lift, const Vec3& end) {
  Bands energy = Bands::all(1), wall = Bands::all(1);
  for (size_t index = 0; index <= contacts.size(); ++index) {
    const bool isLast = index == contacts.size();
    const Vec3 to = isLast ? end : contacts[index].point() + contacts[index].stretch.outwards * lift;
    const Crossing leg = crossLeg(view, from, to, Leg::bent);
    if (!isLast && leg.endsBuried() && lift <= kEdgeLiftMetres) return {};
    // A bend within a door is one crossing of it, not two.
    wall = smaller(wall, leg.energy);
    if (isLast || !leg.endsIn) energy = energy * std::exchange(wall, Bands::all(1));
    from = to;
  }
  return energy;
}

// The share of energy that the gap at one bend leaves, found by pulling the string away from its edges.
Bands energyThroughGap(const View& view, const Vec3& before, std::span<const Contact> bend, const Vec3& after) {
  const auto throat = [](const Contact& contact, const Vec3& towards) {
    const Vec3 lifted = contact.point() + contact.stretch.outwards * kEdgeLiftMetres;
    return lerp(lifted, towards, std::min(0.5, kThroatMetres / distance(lifted, towards)));
  };
  const Vec3 from = throat(bend.front(), before), to = throat(bend.back(), after);
  const Bands close = energyPast(view, from, bend, kEdgeLiftMetres, to),
              wide = energyPast(view, from, bend, kOpenGapMetres, to);
  const auto isAsOpen = [&](const Bands& energy) { return energy.mid >= close.mid / 2; };
  if (isAsOpen(wide)) return Bands::all(1);
  double open = 0, shut = 1;
  Bands beside = wide;
  for (int step = 0; step < kGapBisections; ++step) {
    const double share = (open + shut) / 2;
    const Bands energy = energyPast(view, from, bend, std::lerp(kEdgeLiftMetres, kOpenGapMetres, share), to);
    if (!isAsOpen(energy)) beside = larger(beside, energy);
    (isAsOpen(energy) ? open : shut) = share;
  }
  beside = smaller(beside * close.map([](float energy) { return 1 / std::max(energy, 1e-30f); }), Bands::all(1));
  return Bands::all(static_cast<float>(open)) + beside * (1 - open);
}

}  // namespace

bool BendRules::isOneBend(const Contact& a, const Contact& b) const {
  // To the nearest point of the edge, so that two jambs stay one bend when the path crosses them aslant.
  const Vec3 point = a.point();
  return distance(point, b.stretch.at(b.stretch.crossingBetween(point, point))) <= oneBendMetres + kSealMetres;
}

void TautPath::tighten(const Pair& pair) {
  const auto before = [&](size_t index) { return index == 0 ? pair.listener : contacts[index - 1].point(); };
  const auto after = [&](size_t index) {
    return index + 1 == contacts.size() ? pair.source : contacts[index + 1].point();
  };
  for (;;) {
    double moved = 1;
    for (int sweep = 0; sweep < kSweeps && moved > kSettledMetres; ++sweep) {
      moved = 0;
      const double overshoot = sweep == 0 || sweep + 2 >= kSweeps ? 1 : kOvershoot;
      for (size_t index = 0; index < contacts.size(); ++index) {
        Contact& contact = contacts[index];
        const double step = contact.stretch.crossingBetween(before(index), after(index)) - contact.metres;
        contact.metres = std::clamp(contact.metres + step * overshoot, contact.stretch.from, contact.stretch.to);
        moved = std::max(moved, std::abs(step));
      }
    }
    size_t slack = 0;
    while (slack < contacts.size() && contacts[slack].stretch.holds(before(slack), after(slack))) ++slack;
    if (slack == contacts.size()) return;
    contacts.erase(contacts.begin() + static_cast<ptrdiff_t>(slack));
  }
}

void TautPath::appraise(const View& view, const Pair& pair, const BendRules& rules) {
  legEnergy = {};
  energy = 0;
  if (contacts.empty()) return;

  std::vector<size_t> bendStarts;
  double metres = distance(contacts.back().point(), pair.source);
  for (size_t index = 0; index < contacts.size(); ++index) {
    if (index == 0 || !rules.isOneBend(contacts[index - 1], contacts[index])) bendStarts.push_back(index);
    metres += distance(index ? contacts[index - 1].point() : pair.listener, contacts[index].point());
  }
  if (std::ssize(bendStarts) > rules.maxBends) return;
  bendStarts.push_back(contacts.size());
  legEnergy = energyPast(view, pair.listener, contacts, kEdgeLiftMetres, pair.source);
  double bendEnergy = 1, deepestDetour = -1, unease = 1;
  for (size_t bend = 0; bend + 1 < bendStarts.size(); ++bend) {
    const size_t first = bendStarts[bend], end = bendStarts[bend + 1];
    const Vec3 from = first ? contacts[first - 1].point() : pair.listener,
               to = end < contacts.size() ? contacts[end].point() : pair.source;
    double way = distance(contacts[end - 1].point(), to);
    for (size_t index = first; index < end; ++index)
      way += distance(index > first ? contacts[index - 1].point() : from, contacts[index].point());
    const double detour = way - distance(from, to), full = rules.energyAfter(detour);
    const double depth = std::max(detour, length(across(contacts[first].point() - from, unit(to - from))));
    const double eased = std::pow(full, std::min(1.0, depth / rules.penumbraMetres));
    bendEnergy *= eased;
    if (detour > deepestDetour) std::tie(deepestDetour, unease) = std::pair(detour, full / eased);
    legEnergy = legEnergy * energyThroughGap(view, from, std::span(contacts).subspan(first, end - first), to);
  }

  const double spreading = distance(pair.listener, pair.source) / metres;
  energy = bendEnergy * unease * legEnergy.mid * spreading * spreading;
}

}  // namespace earshot::rays
