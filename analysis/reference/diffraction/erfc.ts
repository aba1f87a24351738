// The complementary error function, which is what Fresnel's integral becomes along a contour turned by 45°.

/** Abramowitz and Stegun 7.1.26, which is within 1.5e-7. */
const COEFFICIENTS = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592];
const STRETCH = 0.3275911;
/** From here on the continued fraction has the smaller relative error. */
const FRACTION_FROM = 2;
const FRACTION_DEPTH = 12;

/** exp(x²) erfc(x), for x ≥ 0. Half of it is close to a knife edge's amplitude where x² is kδ. */
export function scaledErfc(x: number): number {
  if (x < FRACTION_FROM) {
    const t = 1 / (1 + STRETCH * x);
    let total = 0;
    for (const coefficient of COEFFICIENTS) total = (total + coefficient) * t;
    return total;
  }
  let fraction = x;
  for (let n = FRACTION_DEPTH; n > 0; n--) fraction = x + n / 2 / fraction;
  return 1 / (Math.sqrt(Math.PI) * fraction);
}

export function erfc(x: number): number {
  return x < 0 ? 2 - erfc(-x) : scaledErfc(x) * Math.exp(-x * x);
}
