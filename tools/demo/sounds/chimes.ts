// Glass and bronze.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, burst } from "../synth/filters.ts";
import { type Mode, strike } from "../synth/resonators.ts";
import { addWrapped, between, layered, render, type Samples, silence, smoothNoise, TAU } from "../synth/samples.ts";
import { pitchHz } from "../synth/score.ts";

const CRYSTAL_SECONDS = 8;
/** A rubbed bowl's harmonics, and faint modes of its own. The high ones let the ear place it. */
const CRYSTAL_PARTIALS = [
  [1, 1],
  [2, 0.4],
  [3, 0.2],
  [4, 0.1],
  [5.43, 0.1],
  [8.77, 0.07],
  [12.85, 0.05],
  [17.6, 0.03],
  [23.1, 0.02],
];

/** Each mode is a pair, which beats. All make a whole number of cycles in the loop. */
export function crystal(pitch: string): (random: Random) => Samples {
  return (random) => {
    const loop = silence(CRYSTAL_SECONDS);
    for (const [index, [ratio, gain]] of CRYSTAL_PARTIALS.entries()) {
      const hz = Math.round(pitchHz(pitch) * ratio * CRYSTAL_SECONDS) / CRYSTAL_SECONDS;
      const twinHz = hz + Math.round(between(random, 4, 9) + 4 * index) / CRYSTAL_SECONDS;
      const [swell, phase] = [smoothNoise(random, CRYSTAL_SECONDS, 3 + index), TAU * random()];
      const pair = (t: number) => Math.sin(TAU * hz * t + phase) + 0.35 * Math.sin(TAU * twinHz * t);
      addWrapped(
        loop,
        render(CRYSTAL_SECONDS, (t) => (0.6 + 0.4 * swell(t)) * pair(t)),
        0,
        gain,
      );
    }
    for (const [index, ratio] of [6, 8, 5, 9, 6].entries())
      addWrapped(loop, glass(pitchHz(pitch) * ratio, 1.4), (CRYSTAL_SECONDS * (index + 0.7 * random())) / 5, 0.2);
    return loop;
  };
}

/** A free bar's modes. */
function glass(hz: number, ring: number): Samples {
  return strike(
    [
      [hz, 1, ring],
      [2.76 * hz, 0.3, ring / 2.5],
      [5.4 * hz, 0.1, ring / 5],
    ],
    0.0002,
  );
}

/** Over the prime: hum, prime, tierce, quint, nominal, and the partials above that give the strike its pitch. */
const BELL: Mode[] = [
  [0.5, 0.55, 7],
  [1, 0.6, 4.5],
  [1.19, 0.8, 3.8],
  [1.5, 0.2, 2.2],
  [2, 1, 3],
  [2.51, 0.25, 1.4],
  [2.66, 0.22, 1.2],
  [3.01, 0.6, 1.5],
  [4.15, 0.45, 1],
  [5.43, 0.3, 0.65],
  [6.79, 0.2, 0.45],
  [8.21, 0.14, 0.3],
  [9.7, 0.1, 0.2],
  [11.3, 0.07, 0.15],
];

export function bell(random: Random): Samples {
  const modes = BELL.flatMap(([ratio, gain, ring]): Mode[] => [
    [ratio * pitchHz("D4"), gain, ring],
    // No bell is quite round, so each partial warbles.
    [ratio * pitchHz("D4") + between(random, 0.6, 2.2), 0.35 * gain, ring],
  ]);
  return layered(
    [strike(modes, between(random, 0.0002, 0.0004)), 1],
    [burst(random, 0.0004, 0.04, bandPass(2600)), 1.6],
  );
}

export function menuMove(): Samples {
  return glass(pitchHz("A5"), 0.1);
}

export function menuSelect(): Samples {
  return layered(
    [glass(pitchHz("D5"), 0.25), 0.8],
    [glass(pitchHz("A5"), 0.3), 0.8, 0.06],
    [glass(pitchHz("D6"), 0.45), 1, 0.12],
  );
}
