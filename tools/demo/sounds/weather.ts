// An ambience plays its loop from eight places at once, so these are even, with no event that would be heard to recur.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, burst, filteredLoop, highPass, lowPass } from "../synth/filters.ts";
import { strike, varied } from "../synth/resonators.ts";
import {
  addWrapped,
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
import { bubbles } from "./water.ts";

export function rain(random: Random): Samples {
  const seconds = 12;
  const loop = silence(seconds);
  const gust = smoothNoise(random, seconds, 9);
  const drop = (): Layer => [
    burst(random, 0.0002, logBetween(random, 0.003, 0.014), bandPass(logBetween(random, 900, 9000), 1.5)),
    1.1 * random() ** 3,
  ];
  scatter(loop, random, (t) => 700 + 400 * gust(t), drop);
  addWrapped(
    loop,
    scatter(silence(seconds), random, () => 50, bubbles(random, 1400, 5000)),
    0,
    0.3,
  );
  addWrapped(loop, filteredLoop(noise(seconds, random), bandPass(2600, 0.4)), 0, 0.11);
  // The far rain, which is all that a wall lets in.
  addWrapped(loop, filteredLoop(noise(seconds, random), lowPass(500), highPass(70)), 0, 0.22);
  return filteredLoop(loop, lowPass(12000));
}

export function wind(random: Random): Samples {
  const seconds = 20;
  const [slow, quick] = [smoothNoise(random, seconds, 7), smoothNoise(random, seconds, 37)];
  const speed = (t: number) => 0.3 + 0.5 * slow(t) + 0.2 * quick(t);
  const band = (hz: number, q: number, power: number) =>
    shape(
      filteredLoop(
        noise(seconds, random),
        bandPass((t) => hz * speed(t), q),
        lowPass(3 * hz),
      ),
      (t) => speed(t) ** power,
    );
  // The narrow ones are Aeolian tones, whose pitch follows the speed (Strouhal).
  return layered(
    [band(170, 0.8, 1), 1],
    [band(650, 1.2, 2), 0.7],
    [band(900, 16, 3), 1],
    [band(1450, 22, 4), 0.6],
    [band(4200, 0.6, 4), 0.08],
  );
}

/** On a pane. */
export function raindrop(random: Random): Samples {
  const pane = varied(random, [
    [520, 0.5, 0.04],
    [1130, 0.7, 0.03],
    [1980, 0.8, 0.025],
    [3250, 0.5, 0.018],
    [5100, 0.3, 0.01],
  ]);
  return layered([strike(pane, 0.0003), 1], [burst(random, 0.0003, 0.02, bandPass(4500, 0.8)), 0.9]);
}
