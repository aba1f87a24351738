// The exact field of a line source and a rigid strip, as a series of Mathieu functions (Sieger; Morse and Rubenstein).
// The strip is x = 0, |y| < halfWidth. The notation is that of DLMF, chapter 28.
import { besselJ, hankels, ofOrder, ordersFor, slopeOf } from "./bessel.ts";
import { type Complex, over, plus, scaled, times } from "./complex.ts";
import { metresBetween, type Point2 } from "./points.ts";

/** An odd Mathieu function: the sum of `terms[l]` sin((2l + first) η). */
interface Mode {
  first: number;
  terms: Float64Array;
  /** The index of the first sizeable term. About any other, the radial series loses its digits by cancellation. */
  offset: number;
}

/** The last mode's terms reach π / 2 times its own order, and then die away. More change nothing. */
const TERMS_PER_MODE = 1.7;
const SPARE_TERMS = 12;
/** The radial series divides by such a term, so this costs four digits at most. */
const SIZEABLE_TERM = 1e-4;
const BISECTIONS = 56;

/** An eigenvalue of a tridiagonal matrix with `q` beside its diagonal, by Sturm's count. */
function eigenvalueOf(diagonal: Float64Array, q: number, index: number): number {
  let [low, high] = [diagonal[0] - 2 * q, diagonal[diagonal.length - 1] + 2 * q];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    let below = 0;
    for (let row = 0, pivot = Infinity; row < diagonal.length; row++) {
      pivot = diagonal[row] - middle - (q * q) / pivot;
      if (pivot < 0) below++;
    }
    if (below > index) high = middle;
    else low = middle;
  }
  return low;
}

/** Continued fractions from both ends keep the tiny terms accurate, which the radial series multiplies by huge ones. */
function modeOf(diagonal: Float64Array, q: number, index: number, first: number): Mode {
  const shifted = diagonal.slice();
  const eigenvalue = eigenvalueOf(diagonal, q, index);
  const last = diagonal.length - 1;
  for (let row = 0; row <= last; row++) shifted[row] -= eigenvalue;
  const [down, up] = [shifted.slice(), shifted.slice()];
  for (let row = 1; row <= last; row++) {
    down[row] -= (q * q) / (down[row - 1] || Number.EPSILON);
    up[last - row] -= (q * q) / (up[last - row + 1] || Number.EPSILON);
  }
  const residuals = shifted.map((value, row) => Math.abs(down[row] + up[row] - value));
  const join = residuals.indexOf(Math.min(...residuals));
  const terms = new Float64Array(last + 1);
  terms[join] = 1;
  for (let row = join - 1; row >= 0; row--) terms[row] = (-q * terms[row + 1]) / down[row];
  for (let row = join + 1; row <= last; row++) terms[row] = (-q * terms[row - 1]) / up[row];
  const norm = Math.hypot(...terms);
  return {
    first,
    terms: terms.map((term) => term / norm),
    offset: terms.findIndex((term) => Math.abs(term) > SIZEABLE_TERM * norm),
  };
}

/** The modes that a strip scatters, for h = wavenumber × halfWidth / 2. */
function modesOf(h: number): Mode[] {
  // A mode with more than one node per half wavelength of the strip's width hardly radiates.
  const count = Math.ceil(ordersFor((4 * h) / Math.PI) / 2);
  return [1, 2].flatMap((first) => {
    const diagonal = Float64Array.from(
      { length: Math.ceil(TERMS_PER_MODE * count) + SPARE_TERMS },
      (_, l) => (2 * l + first) ** 2,
    );
    if (first === 1) diagonal[0] -= h * h;
    return Array.from({ length: count }, (_, index) => modeOf(diagonal, h * h, index, first));
  });
}

/** The radial function as a series of products of Bessel functions, DLMF 28.24.3 and 28.24.4, up to its sign. */
function productSeries({ first, terms, offset }: Mode, inner: Float64Array, outer: Float64Array): number {
  let sum = 0;
  for (let l = 0; l < terms.length; l++) {
    const [low, high] = [Math.abs(l - offset), l + offset + first];
    // A negative order changes the sign of a Bessel function where it is odd.
    const isNegated = (l < offset ? offset : l) % 2 === 1;
    sum += (isNegated ? -terms[l] : terms[l]) * (inner[low] * outer[high] - inner[high] * outer[low]);
  }
  return sum / terms[offset];
}

/** Each mode's outgoing wave at a point. */
function outgoingWaves(modes: Mode[], h: number, [x, y]: Point2): Complex[] {
  const length = modes[0].terms.length;
  const coshXi = Math.max(1, (Math.hypot(x, y + 1) + Math.hypot(x, y - 1)) / 2);
  const eta = (x < 0 ? -1 : 1) * Math.acos(Math.max(-1, Math.min(1, y / coshXi)));
  const expXi = coshXi + Math.sqrt(coshXi * coshXi - 1);
  const [inner, outer] = [besselJ(2 * length, h / expXi), hankels(2 * length, h * expXi)];
  const sines = new Float64Array(2 * length + 1).map((_, order) => Math.sin(order * eta));
  return modes.map((mode) => {
    let angular = 0;
    for (let l = 0; l < length; l++) angular += mode.terms[l] * sines[2 * l + mode.first];
    return scaled([productSeries(mode, inner, outer.j), productSeries(mode, inner, outer.y)], angular);
  });
}

/** What the strip scatters of each mode, so that no air moves through it. */
function scatteringOf(modes: Mode[], h: number): Complex[] {
  const highest = 2 * modes[0].terms.length;
  const values = [besselJ(highest + 1, h), hankels(highest, h).y];
  const slopes = values.map((kind) => kind.slice(0, highest + 1).map((_, order) => slopeOf(kind, order, h)));
  return modes.map((mode) => {
    const [j, y] = [0, 1].map(
      (kind) => productSeries(mode, values[0], slopes[kind]) - productSeries(mode, slopes[0], values[kind]),
    );
    return over([-2 * j, 0], [j, y]);
  });
}

/** Each receiver's pressure over that of the free field. */
export function stripPressures(wavenumber: number, halfWidth: number, source: Point2, receivers: Point2[]): Complex[] {
  const h = (wavenumber * halfWidth) / 2;
  const modes = modesOf(h);
  const wavesAt = ([x, y]: Point2) => outgoingWaves(modes, h, [x / halfWidth, y / halfWidth]);
  const atSource = wavesAt(source);
  const scattered = scatteringOf(modes, h).map((share, index) => times(share, atSource[index]));
  return receivers.map((receiver) => {
    const sum = wavesAt(receiver).reduce((total, wave, index) => plus(total, times(wave, scattered[index])), [0, 0]);
    return plus([1, 0], over(sum, ofOrder(hankels(0, wavenumber * metresBetween(source, receiver)), 0)));
  });
}
