// Bessel and Hankel functions of a positive argument, for all whole orders up to a limit. The formulas are those of the
// NIST Digital Library of Mathematical Functions (DLMF), chapter 10.
import { type Complex, plus, polar, times } from "./complex.ts";

/** Hankel functions of the first kind, by order. */
export interface Hankels {
  j: Float64Array;
  y: Float64Array;
}

const EULER_GAMMA = 0.5772156649015329;
/** From here on, Hankel's expansion reaches double precision within `ASYMPTOTIC_TERMS`. */
const ASYMPTOTIC_FROM = 25;
const ASYMPTOTIC_TERMS = 20;
/** Miller's recurrence is rescaled at this size, well before it overflows. */
const RESCALED_AT = 1e200;

/** A downward recurrence from here has forgotten its start by the order `highest`. */
const startOrder = (highest: number, x: number) => Math.ceil(Math.max(highest, x) + 20 + 10 * Math.cbrt(x));

/** J of the orders 0 to at least `highest`, by Miller's downward recurrence. */
export function besselJ(highest: number, x: number): Float64Array {
  const start = startOrder(highest, x);
  const j = new Float64Array(start + 2);
  j[start] = 1 / RESCALED_AT;
  for (let order = start; order > 0; order--) {
    j[order - 1] = ((2 * order) / x) * j[order] - j[order + 1];
    if (Math.abs(j[order - 1]) > RESCALED_AT)
      for (let above = order - 1; above <= start; above++) j[above] /= RESCALED_AT;
  }
  let norm = j[0];
  for (let order = 2; order <= start; order += 2) norm += 2 * j[order];
  for (let order = 0; order <= start; order++) j[order] /= norm;
  return j;
}

/** Hankel's expansion, DLMF 10.17.5. */
function asymptoticHankel(order: number, x: number): Complex {
  let term: Complex = [1, 0];
  let sum = term;
  for (let index = 1; index < ASYMPTOTIC_TERMS; index++) {
    term = times(term, [0, (4 * order * order - (2 * index - 1) ** 2) / (8 * index * x)]);
    sum = plus(sum, term);
  }
  return times(sum, polar(Math.sqrt(2 / (Math.PI * x)), x - (order * Math.PI) / 2 - Math.PI / 4));
}

/** The orders 0 and 1. For a small argument, Y comes from Neumann's series (DLMF 10.23.19) and its derivative. */
function firstHankels(x: number): [Complex, Complex] {
  if (x >= ASYMPTOTIC_FROM) return [asymptoticHankel(0, x), asymptoticHankel(1, x)];
  const j = besselJ(1, x);
  const logarithm = Math.log(x / 2) + EULER_GAMMA;
  let [y0, y1] = [logarithm * j[0], logarithm * j[1] - j[0] / x];
  for (let index = 1; 2 * index + 1 < j.length; index++) {
    const weight = (index % 2 ? -1 : 1) / index;
    y0 -= 2 * weight * j[2 * index];
    y1 += weight * (j[2 * index - 1] - j[2 * index + 1]);
  }
  return [
    [j[0], (2 / Math.PI) * y0],
    [j[1], (2 / Math.PI) * y1],
  ];
}

function allOrders([first, second]: [Complex, Complex], highest: number, x: number, orderOffset: number): Hankels {
  const [j, y] = [new Float64Array(highest + 2), new Float64Array(highest + 2)];
  [j[0], y[0], j[1], y[1]] = [...first, ...second];
  for (let order = 1; order <= highest; order++) {
    const factor = (2 * (order + orderOffset)) / x;
    j[order + 1] = factor * j[order] - j[order - 1];
    y[order + 1] = factor * y[order] - y[order - 1];
  }
  // Above the argument J shrinks, and the upward recurrence loses it. Its ratios are stable downwards.
  const firstLost = Math.ceil(x);
  if (firstLost > highest + 1) return { j, y };
  for (let order = startOrder(highest, x), ratio = 0; order >= firstLost; order--) {
    ratio = 1 / ((2 * (order + orderOffset)) / x - ratio);
    if (order <= highest + 1) j[order] = ratio;
  }
  for (let order = firstLost; order <= highest + 1; order++) j[order] *= j[order - 1];
  return { j, y };
}

/** The orders 0 to `highest` + 1. */
export const hankels = (highest: number, x: number) => allOrders(firstHankels(x), highest, x, 0);

/** The orders 0 to `highest` + 1. */
export function sphericalHankels(highest: number, x: number): Hankels {
  const wave = polar(1 / x, x);
  return allOrders([times(wave, [0, -1]), times(wave, [-1, -1 / x])], highest, x, 0.5);
}

export const ofOrder = ({ j, y }: Hankels, order: number): Complex => [j[order], y[order]];

/** The derivative of a cylindrical or a spherical function, DLMF 10.6.2 and 10.51.2. */
export const slopeOf = (values: Float64Array, order: number, x: number) =>
  (order / x) * values[order] - values[order + 1];

/** How many orders a series needs for a body of this size in radians. It is Wiscombe's rule, with a margin. */
export const ordersFor = (size: number) => Math.ceil(size + 4 * Math.cbrt(size) + 8);
