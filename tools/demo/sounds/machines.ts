import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, boost, burst, filteredLoop, highPass, lowPass, saturate } from "../synth/filters.ts";
import { type Mode, strike, varied } from "../synth/resonators.ts";
import { addWrapped, between, layered, noise, type Samples, silence, TAU } from "../synth/samples.ts";

const EXHAUST: Mode[] = [
  [92, 0.55, 0.07],
  [187, 0.8, 0.05],
  [290, 0.5, 0.04],
  [470, 0.35, 0.03],
  [760, 0.2, 0.02],
  [1240, 0.12, 0.012],
];
/** No two cylinders are alike, which makes the growl below the firing rate. */
const CYLINDERS = [1, 0.72, 0.92, 0.62];

/** Four cylinders at 2,400 rpm, and tyres. Its pitch is steady, so that any change in it is the Doppler effect. */
export function engine(random: Random): Samples {
  const [seconds, firingHz] = [4, 80];
  const loop = silence(seconds);
  for (let firing = 0; firing < seconds * firingHz; firing++) {
    const at = (firing + 0.03 * Math.sin((TAU * firing) / 4) + between(random, -0.012, 0.012)) / firingHz;
    const force = CYLINDERS[firing % 4] * between(random, 0.9, 1.1);
    addWrapped(loop, strike(EXHAUST, 0.0006), at, force);
    addWrapped(loop, burst(random, 0.001, 0.018, bandPass(1500, 0.8)), at, 0.7 * force);
    addWrapped(loop, burst(random, 0.0003, 0.005, bandPass(4200, 2)), at + 0.005, 0.25);
  }
  addWrapped(loop, filteredLoop(noise(seconds, random), bandPass(950, 0.9), lowPass(3000)), 0, 0.45);
  return filteredLoop(loop, saturate(2), boost(400, 1, 1.4), highPass(35), lowPass(7000));
}

const PALLET: Mode[] = [
  [1850, 0.7, 0.035],
  [2900, 1, 0.03],
  [4350, 0.7, 0.02],
  [6900, 0.4, 0.012],
];
const CLOCK_CASE: Mode[] = [
  [310, 0.35, 0.09],
  [545, 0.6, 0.07],
  [880, 0.55, 0.05],
  [1260, 0.3, 0.04],
];

/** A pallet lets go of one tooth and stops the next, and the case answers. */
export function clock(random: Random): Samples {
  const ticks = 8;
  const interval = 0.75;
  const loop = silence(ticks * interval);
  const [tick, tock] = [1.08, 0.86].map((size) =>
    [...PALLET, ...CLOCK_CASE].map(([hz, gain, ring]): Mode => [hz * size, gain, ring]),
  );
  for (let i = 0; i < ticks; i++) {
    const beat = layered(
      [strike(varied(random, PALLET), 0.0001), 0.18],
      [strike(i % 2 ? tock : tick, between(random, 0.0001, 0.0002)), 1, 0.022],
      [burst(random, 0.0003, 0.012, bandPass(3500)), 0.6, 0.022],
    );
    addWrapped(loop, beat, 0.1 + i * interval, between(random, 0.9, 1));
  }
  return loop;
}
