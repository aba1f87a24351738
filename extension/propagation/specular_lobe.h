// A specular ray never hits a given point, so a connection spreads it over a lobe round its direction. This is path
// space regularisation (Kaplanyan and Dachsbacher). The lobe is Epanechnikov's kernel in 1 − cosine.
#pragma once

#include <cmath>
#include <numbers>

namespace earshot::rays {

// The lobe ends at this 1 − cosine, 32°, and at least this far to the side of a near point. Both were chosen by hand.
// Wider is steadier, but blurs the beam that runs down a corridor, and picks up reflections that really go to the sky.
inline constexpr float kNarrowestLobe = 0.15f, kLobeMetres = 2.5f;

// Without a branch, which would go either way as often.
inline float positivePart(float value) { return (value + std::abs(value)) / 2; }

// The share of the specular energy that goes one way, per steradian and per unit of `cosine`, which is that way's with
// the normal. `alignment` is its cosine with the specular direction, and `specularCosine` that direction's with the
// normal. `perMetre` is one over the distance.
[[gnu::always_inline]] inline float specularLobe(float alignment, float specularCosine, float cosine, float perMetre) {
  const float width = 1 - positivePart(1 - kNarrowestLobe - kLobeMetres * kLobeMetres / 2 * perMetre * perMetre);
  const float above = width - 1 + alignment;
  // What would go under the surface is folded back.
  const float below = above - 2 * specularCosine * cosine;
  // Dividing by the kernel's mean cosine leaves a diffuse field as it is. A parabola joins its value along the surface
  // to its value well above. Integrating the kernel along the surface gives 0.23 = 2 (16 / 15π)².
  const float flat = std::sqrt(0.23f * width * (1 - width / 4)), steep = (1 - width * (1.f / 3)) * cosine;
  const float grazing = positivePart(2 * flat - steep);
  return 4 * flat * (positivePart(above) + positivePart(below)) /
         (std::numbers::pi_v<float> * width * width * (4 * flat * steep + grazing * grazing));
}

}  // namespace earshot::rays
