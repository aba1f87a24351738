// Aperture theory: a narrow slit as a plug of air that radiates, and a wide one as its share of the Fresnel zone.
#include "propagation/diffraction/aperture.h"

namespace earshot::rays {
namespace {

// From this width on, a gap passes all that theory gives it. Chosen by hand. Less makes a door's first crack a step.
constexpr double kOpenGapMetres = 6e-3;
// The ends of a silhouette are looked for this far off, and from this far beside it at most. Chosen by hand: further
// ends take under 1 dB in the mid band, and nearer rays would meet a door frame's mouldings.
constexpr double kLengthReachMetres = 1.5, kBesideMetres = 0.2;
// A surface that goes on this far before or after the bend is a floor or a ceiling, and its reflection makes up for
// what it hides. Chosen by hand: less takes a deep lintel for a ceiling.
constexpr double kMirrorMetres = 0.75;

double smoothStep(double value, double from, double to) {
  const double share = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

}  // namespace

// The air in the slit is a mass, with end corrections, between two line sources (Rayleigh; Gomperts). In a wall that is
// deeper than half a wavelength it resonates, and the mean over those resonances counts.
Bands Slit::effectiveWidth(const Bands& wavenumbers) const {
  if (!(widthMetres > kShutGapMetres)) return {};
  const double open = smoothStep(widthMetres, kShutGapMetres, kOpenGapMetres);
  return wavenumbers.map([&](float wavenumber) {
    const double phase = wavenumber * widthMetres, shallowness = widthMetres / std::max(depthMetres, 1e-9);
    const double ends = 2 / kPi * std::max(std::log(8 / phase) - std::numbers::egamma, 0.0);
    const double resonance = smoothStep(wavenumber * depthMetres, 0, kPi);
    const double reactance = ends * (1 - resonance) + 1 / std::sqrt(shallowness * shallowness + phase * resonance);
    const double plug = 2 / (wavenumber * std::hypot(1.0, reactance));
    return static_cast<float>(open * std::sqrt(std::hypot(widthMetres * widthMetres, plug * plug)));
  });
}

Bands slitFactor(const Slit& slit, const Bend& bend, const Bands& gain, const Bands& wavenumbers) {
  const Bands through = slit.gain(bend, wavenumbers);
  const double reduced = bend.reducedMetres();
  const double pathDifference = bend.metres() - distance(bend.from, bend.to);
  const Bands near = edgeShadowGain(wavenumbers, pathDifference),
              far = edgeShadowGain(
                  wavenumbers,
                  std::pow(std::sqrt(std::max(pathDifference, 0.0)) + slit.widthMetres / std::sqrt(2 * reduced), 2));
  const double depthShare = std::min(slit.depthMetres / slit.widthMetres, 1.0);
  const auto factor = [&](int band) {
    const double wavenumber = wavenumbers[band];
    // Both of its edges send sound into the shadow, and its sides mirror that. They carry it through the wall too, so
    // the loss of a thick bend does not hold where the slit is deep, or under a wavelength wide.
    const double farShare = std::pow(far[band] / near[band], 2);
    const double edges = near[band] * std::sqrt((1 + farShare) * (1 + depthShare * farShare));
    const double guided = std::max(depthShare, 1 - smoothStep(wavenumber * slit.widthMetres, 1, 2 * kPi));
    const double most = std::lerp<double>(gain[band], std::max<double>(gain[band], edges), guided);
    return static_cast<float>(std::min<double>(through[band], most) / std::max(gain[band], 1e-20f));
  };
  return {factor(0), factor(1), factor(2)};
}

// As a strip's own shadow does, it falls from the specular level by the path difference of the way by its nearer edge.
Bands sideLobeGain(const Segment& side, double metres, const Bands& wavenumbers) {
  const double depth = distance(side.from, side.to);
  if (depth < kOpenGapMetres) return {};
  const Vec2 along = (side.to - side.from) * (1 / depth), listener = Vec2{0, 0} - side.from,
             source = Vec2{metres, 0} - side.from;
  const double listenerHeight = cross(listener, along), sourceHeight = cross(source, along);
  if (!(listenerHeight > 0 && sourceHeight > 0)) return {};
  const double specular =
      std::lerp(dot(listener, along), dot(source, along), listenerHeight / (listenerHeight + sourceHeight));
  // An early reflection carries it there.
  if (specular >= 0 && specular <= depth) return {};
  const Vec2 edge = specular < 0 ? Vec2{0, 0} : along * depth;
  const double before = distance(listener, edge), after = distance(edge, source);
  const double pathDifference =
      before + after - std::hypot(dot(source - listener, along), listenerHeight + sourceHeight);
  const double projected = depth * (listenerHeight / before + sourceHeight / after) / 2;
  const Bands peak = amplitudeOf(wavenumbers * ((before + after) / (2 * kPi * before * after))) * projected;
  // The two edges add by their energies. Far from the specular direction they are a jamb's corners, which the slit
  // counts.
  const double nearness =
      2 * std::min(listenerHeight / before, sourceHeight / after) * depth / std::max(2 * projected, 1e-9);
  return minPerBand(peak, edgeShadowGain(wavenumbers, pathDifference) * std::numbers::sqrt2) * nearness;
}

Bands lengthFactor(const WorldView& view, const Bend& bend, double gapMetres, const Bands& wavenumbers) {
  const Contact& contact = bend.contacts[bend.contacts.size() / 2];
  const Vec3 beside = contact.point + contact.outwards * std::min(gapMetres / 2, kBesideMetres);
  const double reduced = bend.reducedMetres();
  Bands factor;
  for (const double sign : {-1.0, 1.0}) {
    const Vec3 direction = contact.tangent * sign;
    const Hit end = view.closest({beside, direction, kLengthReachMetres});
    const auto goesOnTowards = [&](const Vec3& point) {
      const Vec3 origin = lerp(beside, point, std::min(kMirrorMetres / distance(beside, point), 1.0));
      const Hit hit = view.closest({origin, direction, 2 * kLengthReachMetres});
      const Vec3 normal = end.outwards();
      return hit && std::abs(dot(origin + direction * hit.metres - beside - direction * end.metres, normal)) <
                        kBesideMetres / 2;
    };
    // A face that the ray only grazes is a side of the slit.
    if (!end || std::abs(dot(end.outwards(), direction)) < 0.5 || goesOnTowards(bend.from) || goesOnTowards(bend.to)) {
      factor = factor + Bands::all(0.5);
      continue;
    }
    // It fades out towards the end of the reach, so that no step is left there.
    const double weight = 1 - smoothStep(end.metres, kLengthReachMetres / 2, kLengthReachMetres);
    factor = factor + wavenumbers.map([&](float wavenumber) {
      return static_cast<float>(1 - weight * std::erfc(end.metres * std::sqrt(wavenumber / (2 * reduced)))) / 2;
    });
  }
  return factor;
}

}  // namespace earshot::rays
