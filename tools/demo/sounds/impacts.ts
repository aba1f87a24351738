// Guns, rock, a ball and doors.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, burst, filtered, highPass, lowPass, saturate } from "../synth/filters.ts";
import { type Mode, strike, thump, varied } from "../synth/resonators.ts";
import {
  between,
  ease,
  type Layer,
  layered,
  logBetween,
  RATE_HZ,
  render,
  type Samples,
  scatter,
  shape,
  silence,
  sustainEnvelope,
} from "../synth/samples.ts";

const LATCH: Mode[] = [
  [1350, 0.6, 0.04],
  [2240, 1, 0.05],
  [3480, 0.8, 0.035],
  [5150, 0.6, 0.03],
  [7600, 0.3, 0.02],
];
const DOOR_LEAF: Mode[] = [
  [68, 1, 0.22],
  [117, 0.9, 0.18],
  [183, 0.8, 0.14],
  [276, 0.6, 0.1],
  [415, 0.5, 0.08],
  [640, 0.35, 0.06],
  [1020, 0.25, 0.04],
];

const latch = (random: Random) =>
  layered([strike(varied(random, LATCH), 0.0001), 0.5], [burst(random, 0.0002, 0.012, highPass(1500)), 0.5]);

/** Stones that knock together, ever more seldom. */
export function rubble(random: Random, seconds: number, perSecond: number, lowHz: number, highHz: number): Samples {
  const stone = (): Layer => {
    const hz = logBetween(random, lowHz, highHz);
    const ring = 0.004 + 22 / hz;
    return [
      strike(
        [
          [hz, 1, ring],
          [hz * between(random, 1.3, 1.8), 0.7, 0.7 * ring],
          [hz * between(random, 2, 3), 0.4, 0.5 * ring],
        ],
        0.0001,
      ),
      random() ** 2,
    ];
  };
  const stones = scatter(
    silence(seconds + 0.1),
    random,
    (t) => (t < seconds ? perSecond * Math.exp((-3 * t) / seconds) : 0),
    stone,
  );
  return shape(stones, (t) => Math.exp((-2 * t) / seconds));
}

/** Friedlander's blast wave, the gas behind it, and the slide. It has no tail: that is the room's. */
export function shot(random: Random): Samples {
  const positive = between(random, 0.0009, 0.0012);
  const report = layered(
    [render(0.02, (t) => ease(t / 0.00008) * (1 - t / positive) * Math.exp(-t / positive)), 2.2],
    [burst(random, 0.0002, 0.09, highPass(1200)), 0.9],
    [
      burst(
        random,
        0.0006,
        0.26,
        lowPass((t) => 450 + 5000 * Math.exp(-t / 0.016)),
      ),
      2.6,
    ],
    [thump(between(random, 200, 240), 62, 0.17), 0.9],
  );
  return layered(
    [filtered(report, saturate(0.9), lowPass(12000)), 1],
    [latch(random), 0.12, between(random, 0.06, 0.07)],
  );
}

export function impact(random: Random): Samples {
  return layered(
    [burst(random, 0.0002, 0.035, bandPass(between(random, 2000, 3200), 0.6)), 1.6],
    [burst(random, 0.0006, 0.08, bandPass(between(random, 450, 700), 1.2)), 2],
    [thump(260, 120, 0.06), 0.6],
    [rubble(random, 0.3, 260, 1800, 6000), 0.3, 0.015],
  );
}

/** A sheet's modes are many and close, and in no harmonic order. */
export function impactOnMetal(random: Random): Samples {
  const sheet = Array.from({ length: 24 }, (): Mode => {
    const hz = logBetween(random, 420, 7000);
    return [hz, between(random, 0.3, 1), 0.12 + 330 / hz];
  });
  return layered([strike(sheet, 0.0001), 0.2], [burst(random, 0.0002, 0.025, highPass(1500)), 0.9]);
}

export function impactOnWood(random: Random): Samples {
  const plank = varied(random, DOOR_LEAF).map(([hz, gain, ring]): Mode => [2.6 * hz, gain, 0.55 * ring]);
  return layered(
    [strike(plank, 0.0002), 0.5],
    [burst(random, 0.0002, 0.03, bandPass(2400)), 1.2],
    [rubble(random, 0.1, 300, 1500, 4000), 0.2, 0.005],
  );
}

export function impactOnSoft(random: Random): Samples {
  return layered(
    [thump(between(random, 170, 210), 85, 0.08), 0.6],
    [burst(random, 0.001, 0.11, bandPass(750)), 1.8],
    [burst(random, 0.02, 0.25, bandPass(3500)), 0.15, 0.02],
  );
}

export function dig(random: Random): Samples {
  return layered(
    [impact(random), 0.7],
    [thump(130, 52, 0.3), 0.8],
    [burst(random, 0.004, 0.4, lowPass(420)), 2.4],
    [rubble(random, 0.8, 90, 380, 1700), 0.5, 0.03],
    [rubble(random, 1, 260, 1600, 6500), 0.2, 0.05],
  );
}

/** The thud of the skin, and the ping of the air within: the modes of a sphere 24 cm across. */
export function ballBounce(random: Random): Samples {
  const air = [2.08, 3.34, 4.49, 4.51, 5.65, 5.94, 6.76].map(
    (root, i): Mode => [455 * root, between(random, 0.6, 1) / (1 + i), 0.24 - 0.02 * i],
  );
  return layered(
    [thump(between(random, 190, 215), 98, 0.13), 1],
    [strike(air, 0.0003), 0.3],
    [burst(random, 0.0005, 0.025, bandPass(1100)), 0.7],
  );
}

/** A hinge sticks and slips, and each slip rings the leaf. */
function creak(random: Random, seconds: number): Samples {
  const [fromHz, toHz] = [between(random, 55, 75), between(random, 130, 190)];
  const slips = silence(seconds);
  for (let t = 0; t < seconds; t += between(random, 0.95, 1.05) / (fromHz + (toHz - fromHz) * ease(t / seconds)))
    slips[Math.floor(t * RATE_HZ)] = between(random, 0.6, 1);
  const wood = [430, 790, 1270, 2050].map(
    (hz, i): Layer => [bandPass(hz * between(random, 0.9, 1.1), 14)(slips), 1 / (1 + i)],
  );
  return shape(layered(...wood), sustainEnvelope(0.3 * seconds, 0.4 * seconds, seconds));
}

export function doorOpen(random: Random): Samples {
  return layered(
    [latch(random), 0.35],
    [latch(random), 0.8, between(random, 0.07, 0.1)],
    [strike(varied(random, DOOR_LEAF), 0.003), 0.12, 0.1],
    [creak(random, between(random, 0.45, 0.6)), 13, 0.16],
  );
}

export function doorClose(random: Random): Samples {
  return layered(
    [latch(random), 0.35],
    [strike(varied(random, DOOR_LEAF), 0.0012), 0.8, 0.035],
    [burst(random, 0.001, 0.08, lowPass(1300)), 1.2, 0.035],
    [latch(random), 0.9, between(random, 0.06, 0.075)],
  );
}
