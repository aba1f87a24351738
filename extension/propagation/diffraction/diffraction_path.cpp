// The loss of a bend: Fresnel's knife edge, corrected for a rigid face, for roundness and for thickness.
#include "propagation/diffraction/diffraction_path.h"

namespace earshot::rays {
namespace {

// Fock's function for a rigid surface, at the border of the shadow (Logan's tables, as Pathak uses them).
constexpr double kFockAtBorder = 0.31;
// The 6 dB that a further bend takes at the border of its shadow come in over this depth of shadow, since a path knows
// nothing of an edge until it touches it. Chosen by hand. Less is a step, and more is too loud in the shadow.
constexpr double kPenumbraMetres = 0.25;

double angleBetween(const Vec3& a, const Vec3& b) { return std::atan2(length(cross(a, b)), dot(a, b)); }

// Keller's coefficient for a rigid wedge against that of Fresnel's knife edge, with the two ends placed alike.
double rigidWedgeFactor(double wedge, double turnRadians) {
  const double turn = std::clamp(turnRadians, 1e-4, (wedge - 1) * kPi), cosine = std::cos(kPi / wedge);
  return 2 * std::sin(turn / 2) * std::sin(kPi / wedge) / wedge *
         (1 / (cosine - std::cos((kPi + turn) / wedge)) + 1 / (cosine + 1));
}

}  // namespace

// The modulus of Fresnel's integral, within 0.3 dB. The form is Ren and MacKenzie's for the scaled complementary error
// function, with the constant that gives the integral's own slope at 0.
Bands edgeShadowGain(const Bands& wavenumbers, double pathDifferenceMetres) {
  constexpr float kShape = 1.82f;
  return (wavenumbers * (kPi * std::max(pathDifferenceMetres, 0.0))).map([](float squared) {
    return kShape / 2 / ((kShape - 1) * std::sqrt(squared) + std::sqrt(squared + kShape * kShape));
  });
}

Bands edgeLitGain(const Bands& wavenumbers, double pathDifferenceMetres) {
  return (wavenumbers * std::max(pathDifferenceMetres, 0.0)).map([](float phase) {
    return 1 - std::erfc(std::sqrt(phase)) / 2;
  });
}

// The fall with Fock's parameter follows the first creeping wave, together with the loss that `bendGain` gives an arc.
Bands roundSurfaceGain(const Bands& wavenumbers, double radiusMetres, double reducedMetres, double turnRadians) {
  if (!(radiusMetres > 0)) return {};
  return wavenumbers.map([&](float wavenumber) {
    const double size = std::cbrt(wavenumber * radiusMetres / 2), fock = size * turnRadians;
    const double atBorder = std::min(kFockAtBorder * size * std::sqrt(2 / (wavenumber * reducedMetres)), 0.5);
    return static_cast<float>(atBorder / (1 + fock + fock * fock * fock / 8));
  });
}

double Bend::metres() const {
  double sum = 0;
  Vec3 before = from;
  for (const Contact& contact : contacts) sum += distance(std::exchange(before, contact.point), contact.point);
  return sum + distance(before, to);
}

Bands bendGain(const Bend& bend, const Bands& wavenumbers, double radiusMetres) {
  // `spread` sums, over all pairs of contacts, their two turns times the distance between them. Round a cylinder that
  // makes Fock's parameter, and a second corner adds its loss from nothing as the path comes to touch it.
  double turn = 0, moment = 0, spread = 0, arc = 0;
  const std::span<const Contact> contacts = bend.contacts;
  for (size_t index = 0; index < contacts.size(); ++index) {
    const Vec3 &point = contacts[index].point, arriving = point - (index ? contacts[index - 1].point : bend.from);
    const double angle =
        angleBetween(arriving, (index + 1 < contacts.size() ? contacts[index + 1].point : bend.to) - point);
    if (index) arc += length(arriving);
    spread += angle * (arc * turn - moment);
    turn += angle;
    moment += angle * arc;
  }
  const double metres = bend.metres(), straight = distance(bend.from, bend.to);
  // As in the exact field behind a half-plane (Macdonald).
  const double spreading = std::sqrt(2 * metres / std::max(metres + straight, 1e-9)),
               obliquity = rigidWedgeFactor(contacts.size() == 1 ? contacts.front().wedge : 2, turn);
  const Bands edge = edgeShadowGain(wavenumbers, metres - straight) * spreading,
              round = edge + roundSurfaceGain(wavenumbers, radiusMetres, bend.reducedMetres(), turn);
  // It follows a cylinder's creeping wave at first, and then the two corners of a thick barrier (Pierce).
  const Bands alongArc =
      (wavenumbers * (3 * spread)).map([](float fockCubed) { return 1 / std::sqrt(1 + fockCubed / 8); });
  return minPerBand(maxPerBand(edge * obliquity, round) * alongArc, Bands::all(1));
}

std::vector<Bend> DiffractionPath::bends() const {
  std::vector<Bend> all;
  for (size_t first = 0, end = 1; first < contacts.size(); first = end++) {
    while (end < contacts.size() && !contacts[end].startsBend) ++end;
    all.push_back({first ? contacts[first - 1].point : listener, std::span(contacts).subspan(first, end - first),
                   end < contacts.size() ? contacts[end].point : source});
  }
  return all;
}

// Each bend's loss comes from its own path difference, between the points before and after it (Epstein and Peterson).
void DiffractionPath::evaluate(const Bands& wavenumbers) {
  const std::vector<Bend> all = bends();
  gain = all.empty() ? Bands{} : shapeGain;
  double deepestShare = 0;
  for (const Bend& bend : all) {
    const double pathDifference = bend.metres() - distance(bend.from, bend.to);
    const double offset =
        length(perpendicularPart(bend.contacts.front().point - bend.from, normalized(bend.to - bend.from)));
    // A path that doubles back is deep at any width.
    const double share = std::min(std::max(pathDifference, offset) / kPenumbraMetres, 1.0);
    const Bands full = bendGain(bend, wavenumbers, all.size() == 1 ? radiusMetres : 0);
    gain = gain * (all.size() == 1 ? full : minPerBand(full * (2 - share), Bands::all(1)));
    deepestShare = std::max(deepestShare, share);
  }
  // The deepest bend joins the lit side, which has its own loss.
  if (all.size() > 1) gain = gain * (1 / (2 - deepestShare));
}

}  // namespace earshot::rays
