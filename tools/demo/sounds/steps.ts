// A step is a heel and then a sole, each of which knocks on the ground and scuffs it.
import type { Random } from "../../../analysis/signal/random.ts";
import { bandPass, burst, highPass, lowPass } from "../synth/filters.ts";
import { type Mode, strike, thump, varied } from "../synth/resonators.ts";
import { between, layered, type Samples, scatter, silence } from "../synth/samples.ts";
import { rubble } from "./impacts.ts";
import { bubbles } from "./water.ts";

/** What the ground does when it is touched. */
type Ground = (random: Random) => Samples;

const SHOE: Mode[] = [
  [190, 0.7, 0.04],
  [430, 0.6, 0.03],
  [870, 0.6, 0.025],
  [1500, 0.5, 0.02],
  [2700, 0.4, 0.012],
];
const BOARDS: Mode[] = [
  [96, 0.9, 0.14],
  [158, 1, 0.12],
  [247, 0.8, 0.09],
  [390, 0.6, 0.07],
  [620, 0.45, 0.05],
  [1100, 0.3, 0.03],
];
const PLATE: Mode[] = [
  [128, 0.8, 0.25],
  [311, 0.7, 0.35],
  [587, 0.6, 0.3],
  [943, 0.5, 0.28],
  [1490, 0.45, 0.2],
  [2310, 0.35, 0.15],
  [3720, 0.25, 0.1],
];

function solid(modes: Mode[], contact: number, scuffHz: number, scuff: number): Ground {
  return (random) =>
    layered(
      [strike(varied(random, modes), contact), 1],
      [burst(random, contact, 0.06, bandPass(scuffHz * between(random, 0.85, 1.15), 0.7)), scuff],
    );
}

const thud = (random: Random) => thump(between(random, 115, 140), 70, 0.08);

export const GROUNDS = {
  concrete: (random) =>
    layered([solid(SHOE, 0.0007, 1900, 1.1)(random), 1], [rubble(random, 0.09, 350, 2500, 7000), 0.14]),
  tile: solid(SHOE, 0.0002, 3300, 1.3),
  wood: solid(BOARDS, 0.001, 1500, 0.8),
  metal: solid(PLATE, 0.0004, 3000, 0.8),
  carpet: (random) =>
    layered([thud(random), 0.6], [burst(random, 0.008, 0.13, bandPass(700, 0.6), lowPass(2500)), 1.1]),
  gravel: (random) =>
    layered(
      [thud(random), 0.4],
      [rubble(random, 0.2, 1300, 900, 6000), 0.5],
      [burst(random, 0.01, 0.18, bandPass(1800)), 0.4],
    ),
  grass: (random) =>
    layered(
      [thud(random), 0.3],
      [rubble(random, 0.18, 1500, 2500, 8000), 0.12],
      [burst(random, 0.025, 0.22, highPass(1600), lowPass(7000)), 0.35],
    ),
  water: (random) =>
    layered(
      [burst(random, 0.012, 0.25, bandPass(1700, 0.6)), 0.8],
      [scatter(silence(0.6), random, (t) => (t < 0.35 ? 260 * Math.exp(-8 * t) : 0), bubbles(random, 350, 3500)), 1],
    ),
} satisfies Record<string, Ground>;

export function step(ground: Ground): (random: Random) => Samples {
  return (random) =>
    layered([ground(random), 1], [ground(random), between(random, 0.35, 0.55), between(random, 0.06, 0.095)]);
}

const cloth = (random: Random) =>
  burst(
    random,
    0.06,
    0.35,
    bandPass((t) => 900 + 3500 * t, 0.8),
    lowPass(6000),
  );

export function jump(random: Random): Samples {
  return layered(
    [GROUNDS.carpet(random), 0.7],
    [burst(random, 0.012, 0.12, bandPass(2100)), 0.45, 0.01],
    [cloth(random), 0.8, 0.03],
  );
}

export function land(random: Random): Samples {
  return layered(
    [thump(125, 55, 0.2), 0.9],
    [GROUNDS.concrete(random), 0.9],
    [GROUNDS.concrete(random), 0.7, between(random, 0.02, 0.04)],
    [cloth(random), 0.8, 0.01],
  );
}
