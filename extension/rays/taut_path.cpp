#include "rays/taut_path.h"

#include "rays/crossing.h"

namespace earshot::rays {
namespace {

constexpr int kSweeps = 40;
// Two edges close together hold each other back; overshooting gets them there in tens of sweeps.
constexpr double kOvershoot = 1.6;
constexpr double kSettledMetres = 1e-5;
// The path is a ribbon of strands this far off its edges, so a slit passes sound in proportion to its width.
constexpr double kStrandLifts[] = {kEdgeLiftMetres, 0.012, 0.025, 0.05, 0.1};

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
  double bendEnergy = 1;
  for (size_t bend = 0; bend + 1 < bendStarts.size(); ++bend) {
    const size_t first = bendStarts[bend], end = bendStarts[bend + 1];
    const Vec3 from = first ? contacts[first - 1].point() : pair.listener,
               to = end < contacts.size() ? contacts[end].point() : pair.source;
    double way = distance(contacts[end - 1].point(), to);
    for (size_t index = first; index < end; ++index)
      way += distance(index > first ? contacts[index - 1].point() : from, contacts[index].point());
    bendEnergy *= rules.energyAfter(way - distance(from, to));
  }

  // Each strand joins end to end, so no wall can slip between two legs.
  double covered = 0;
  for (const double lift : kStrandLifts) {
    Bands strand = Bands::all(1);
    Vec3 from = pair.listener;
    for (size_t index = 0; index <= contacts.size() && strand.largest() > 0; ++index) {
      const Vec3 to =
          index < contacts.size() ? contacts[index].point() + contacts[index].stretch.outwards * lift : pair.source;
      const Crossing leg = crossLeg(view, from, to);
      strand = leg.endsInSolid && index < contacts.size() ? Bands{} : strand * leg.energy;
      from = to;
    }
    legEnergy = legEnergy + strand * ((lift - covered) / std::end(kStrandLifts)[-1]);
    covered = lift;
  }
  const double spreading = distance(pair.listener, pair.source) / metres;
  energy = bendEnergy * legEnergy.mid * spreading * spreading;
}

}  // namespace earshot::rays
