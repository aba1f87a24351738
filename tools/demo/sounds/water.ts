// Water is heard by its bubbles: each rings at a pitch that its size sets.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, burst, filteredLoop, highPass, lowPass } from "../synth/filters.ts";
import { bubble, thump } from "../synth/resonators.ts";
import {
  addWrapped,
  between,
  type Layer,
  layered,
  logBetween,
  noise,
  type Samples,
  scatter,
  shape,
  silence,
  smoothNoise,
} from "../synth/samples.ts";

/** Most are faint, and the large ones are the louder. */
export function bubbles(random: Random, lowHz: number, highHz: number): () => Layer {
  return () => {
    const hz = logBetween(random, lowHz, highHz);
    return [bubble(hz, between(random, 0.03, 0.16)), random() ** 3 * (lowHz / hz) ** 0.35];
  };
}

export function fountain(random: Random): Samples {
  const seconds = 10;
  const [flow, flutter] = [smoothNoise(random, seconds, 23), smoothNoise(random, seconds, 170)];
  const loop = shape(
    filteredLoop(noise(seconds, random), bandPass(3200, 0.5), lowPass(9000)),
    (t) => 0.07 + 0.09 * flutter(t),
  );
  scatter(loop, random, (t) => 600 + 700 * flow(t), bubbles(random, 900, 7000));
  return scatter(loop, random, (t) => 15 + 40 * flow(t), bubbles(random, 330, 1100));
}

export function underwater(random: Random): Samples {
  const seconds = 12;
  const [surge, breath] = [smoothNoise(random, seconds, 7), smoothNoise(random, seconds, 19)];
  const loop = shape(
    filteredLoop(
      noise(seconds, random),
      lowPass((t) => 130 + 160 * surge(t), 1.1),
      highPass(35),
    ),
    (t) => 1.6 + 1.2 * surge(t),
  );
  scatter(loop, random, (t) => 2 + 45 * breath(t) ** 4, bubbles(random, 160, 800));
  return filteredLoop(loop, lowPass(1400));
}

/** The slap, the cavity that closes behind it, and the spray that falls back. */
export function splash(random: Random): Samples {
  const froth = scatter(
    silence(1.8),
    random,
    (t) => (t < 1.4 ? 900 * Math.exp(-3.6 * t) : 0),
    bubbles(random, 450, 6000),
  );
  const gulps = scatter(silence(1.2), random, (t) => (t < 0.4 ? 25 : 0), bubbles(random, 140, 420));
  return layered(
    [burst(random, 0.002, 0.14, bandPass(1500, 0.5)), 1.5],
    [thump(150, 65, 0.3), 0.6],
    [
      burst(
        random,
        0.08,
        1.1,
        bandPass((t) => 2200 + 1500 * t, 0.6),
      ),
      0.9,
      0.02,
    ],
    [addWrapped(gulps, bubble(between(random, 150, 200), 0.25), 0, 0.7), 0.8, 0.1],
    [froth, 0.7, 0.03],
  );
}
