// Fits one or two exponential slopes to a Schroeder curve, keeping its whole energy.
import { DecayCurves } from "../../shared/layouts.ts";
import { NEPERS_IN_60_DB } from "../math/bands.ts";

interface Slope {
  /** Of the band's energy. */
  share: number;
  decaySeconds: number;
}

export interface DecayFit {
  /** Where the slopes must begin to hold the curve's energy. */
  onsetSeconds: number;
  /** The slower first. */
  slopes: [Slope] | [Slope, Slope];
}

const { stepCount, stepDb } = DecayCurves;
const NEPERS_PER_DB = Math.LN10 / 10;
const STEP_NEPERS = stepDb * NEPERS_PER_DB;
/** The last steps rest on few rays and are barely heard, so the weights fall off over them. Chosen by hand. */
const WEIGHTS = Array.from({ length: stepCount }, (_, step) => Math.min(1, (stepCount - step) / 5));
/**
 * A curve that sags less than this from a straight line has one slope. Chosen by hand: less fits a second slope to
 * noise, and more misses that of coupled rooms.
 */
const STRAIGHT_NEPERS = 0.4 * NEPERS_PER_DB;
/** In nepers a second: a decay of 10 ms. It keeps the fit of a single spike finite. */
const FASTEST_RATE = NEPERS_IN_60_DB / 0.01;
/**
 * One stray ray can hold up the last step or two. So no slope may be slower than `SLOWEST_SHARE_OF_LAST` of the rate
 * over this many last steps. Chosen by hand: a tighter limit cuts a true slow slope short.
 */
const LAST_STEPS = 5;
const SLOWEST_SHARE_OF_LAST = 0.8;
/**
 * A fit ends after this many iterations, or once no parameter changes by the share `SETTLED`. Chosen by hand: more cost
 * time in every solve.
 */
const ITERATIONS = 10;
const SETTLED = 0.01;
/** The first 9 dB give the onset and the first guess of the fast slope, much as they give the early decay time. */
const EARLY_STEPS = 3;
/** Chosen by hand, like the longest step. More damping and shorter steps overshoot less, and need more iterations. */
const DAMPING = 0.02;
const MAX_LOG_STEP = 0.8;
/** Caps the first guess of the slow slope's share, so that the fast one has energy to fit. Chosen by hand. */
const MAX_FIRST_SLOW_SHARE = 0.8;

/** Nepers fallen = rate × (seconds − onsetSeconds). */
interface Line {
  rate: number;
  onsetSeconds: number;
}

function fitLine(times: Float64Array, from: number, until: number): Line {
  let [weights, sumT, sumL, sumTT, sumTL] = [0, 0, 0, 0, 0];
  for (let step = from; step < until; step++) {
    const weight = WEIGHTS[step];
    const time = times[step];
    const fallen = (step + 1) * STEP_NEPERS;
    weights += weight;
    sumT += weight * time;
    sumL += weight * fallen;
    sumTT += weight * time * time;
    sumTL += weight * time * fallen;
  }
  const slope = (weights * sumTL - sumT * sumL) / (weights * sumTT - sumT * sumT);
  const rate = slope > 0 ? Math.min(slope, FASTEST_RATE) : FASTEST_RATE;
  return { rate, onsetSeconds: (sumT - sumL / rate) / weights };
}

/** Solves a symmetric 3 × 3 system, given by its upper rows. */
function solve({ a, b, c, d, e, f }: Record<string, number>, { x, y, z }: Record<string, number>): number[] {
  const { p, q, r } = { p: d * f - e * e, q: c * e - b * f, r: b * e - c * d };
  const { s, t, u } = { s: a * f - c * c, t: b * c - a * e, u: a * d - b * b };
  const determinant = a * p + b * q + c * r;
  return [
    (p * x + q * y + r * z) / determinant,
    (q * x + s * y + t * z) / determinant,
    (r * x + t * y + u * z) / determinant,
  ];
}

/** Damped Gauss-Newton in decibels, on the logarithms of both rates and the odds of the slow slope. */
function fitTwoSlopes(times: Float64Array, early: Line, late: Line, onsetSeconds: number): DecayFit {
  const firstShare = Math.min(Math.exp(late.rate * (late.onsetSeconds - onsetSeconds)), MAX_FIRST_SLOW_SHARE);
  const lastSeconds = times[stepCount - 1] - times[stepCount - 1 - LAST_STEPS];
  const slowestRate = Math.min(late.rate, (SLOWEST_SHARE_OF_LAST * LAST_STEPS * STEP_NEPERS) / lastSeconds);
  let slowRate = late.rate;
  let fastRate = Math.min(early.rate / Math.sqrt(1 - firstShare) + late.rate * firstShare, FASTEST_RATE);
  let odds = firstShare / (1 - firstShare);
  const { exp, log } = Math;
  const elapsed = times.map((time) => Math.max(time - onsetSeconds, 0));
  // Half by step and half by time. By step alone, a level stretch of a noisy curve counts too little, and slopes come out short.
  const meanGap = elapsed[stepCount - 1] / stepCount;
  const weights = elapsed.map((time, step) => (WEIGHTS[step] * (1 + (time - (elapsed[step - 1] ?? 0)) / meanGap)) / 2);
  let best = { cost: Number.POSITIVE_INFINITY, slowRate, fastRate, odds };
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const share = odds / (1 + odds);
    // Plain variables: QuickJS takes several times as long over the elements of an array.
    let ss = DAMPING;
    let sf = 0;
    let so = 0;
    let ff = DAMPING;
    let fo = 0;
    let oo = DAMPING;
    let gradientSlow = 0;
    let gradientFast = 0;
    let gradientOdds = 0;
    let cost = 0;
    for (let step = 0; step < stepCount; step++) {
      const time = elapsed[step];
      const slow = share * exp(-slowRate * time);
      const left = slow + (1 - share) * exp(-fastRate * time) + 1e-300;
      const slowPart = slow / left;
      const weight = weights[step];
      const error = -(step + 1) * STEP_NEPERS - log(left);
      const miss = weight * error;
      cost += miss * error;
      const bySlow = -slowPart * slowRate * time;
      const byFast = -(1 - slowPart) * fastRate * time;
      const byOdds = slowPart - share;
      ss += weight * bySlow * bySlow;
      sf += weight * bySlow * byFast;
      so += weight * bySlow * byOdds;
      ff += weight * byFast * byFast;
      fo += weight * byFast * byOdds;
      oo += weight * byOdds * byOdds;
      gradientSlow += miss * bySlow;
      gradientFast += miss * byFast;
      gradientOdds += miss * byOdds;
    }
    // Where the slopes are alike a step can overshoot far, so one that fits worse is halved.
    if (cost > best.cost) {
      slowRate = Math.sqrt(slowRate * best.slowRate);
      fastRate = Math.sqrt(fastRate * best.fastRate);
      odds = Math.sqrt(odds * best.odds);
      continue;
    }
    best = { cost, slowRate, fastRate, odds };
    const change = solve(
      { a: ss, b: sf, c: so, d: ff, e: fo, f: oo },
      { x: gradientSlow, y: gradientFast, z: gradientOdds },
    );
    const largest = Math.max(Math.abs(change[0]), Math.abs(change[1]), Math.abs(change[2]));
    if (!Number.isFinite(largest)) break;
    const stride = Math.min(1, MAX_LOG_STEP / largest);
    slowRate = Math.max(slowRate * Math.exp(stride * change[0]), slowestRate);
    fastRate = Math.min(fastRate * Math.exp(stride * change[1]), FASTEST_RATE);
    odds *= Math.exp(stride * change[2]);
    if (largest < SETTLED) break;
  }
  ({ slowRate, fastRate, odds } = best);
  const share = odds / (1 + odds);
  const slow = { share, decaySeconds: NEPERS_IN_60_DB / slowRate };
  const fast = { share: 1 - share, decaySeconds: NEPERS_IN_60_DB / fastRate };
  return { onsetSeconds, slopes: slowRate <= fastRate ? [slow, fast] : [fast, slow] };
}

/** `times` holds when the curve has fallen by each step. No energy comes before `firstSeconds`. */
export function fitDecay(times: Float64Array, firstSeconds: number): DecayFit {
  const whole = fitLine(times, 0, stepCount);
  const early = fitLine(times, 0, EARLY_STEPS);
  const late = fitLine(times, stepCount >> 1, stepCount);
  const onsetSeconds = Math.min(Math.max(early.onsetSeconds, firstSeconds), times[0]);
  const sag = (onsetSeconds - whole.onsetSeconds) * whole.rate;
  if (sag > STRAIGHT_NEPERS) return fitTwoSlopes(times, early, late, onsetSeconds);
  return {
    onsetSeconds: Math.max(whole.onsetSeconds, firstSeconds),
    slopes: [{ share: 1, decaySeconds: NEPERS_IN_60_DB / whole.rate }],
  };
}

/** Twice the time that slopes take together from −5 to −35 dB. Their shares need not add up to 1. */
export function jointDecaySeconds(slopes: Slope[]): number {
  const audible = slopes.filter(({ share }) => share > 0);
  if (audible.length < 2) return audible[0]?.decaySeconds ?? 0;
  const total = audible.reduce((sum, { share }) => sum + share, 0);
  // The curve is convex in decibels, so Newton's steps never overshoot.
  const secondsToFall = (db: number) => {
    let seconds = 0;
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      let [left, falling] = [0, 0];
      for (const { share, decaySeconds } of audible) {
        const part = share * Math.exp((-NEPERS_IN_60_DB * seconds) / decaySeconds);
        left += part;
        falling += (part * NEPERS_IN_60_DB) / decaySeconds;
      }
      seconds += ((Math.log(left / total) + db * NEPERS_PER_DB) * left) / falling;
    }
    return seconds;
  };
  return 2 * (secondsToFall(35) - secondsToFall(5));
}
