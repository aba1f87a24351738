// Picks one usable sphere of measurements from a file, and puts the left ear first. Limits are chosen by hand.
import { UserError } from "../../support/user-error.ts";
import { energyToDb, mean } from "../signal/series.ts";
import { nearest, sphereDirections } from "./directions.ts";
import type { HrirPair, MeasuredHrir } from "./sofa.ts";

/** Tells the user what was done to the set. */
export type Note = (text: string) => void;

/** netCDF marks a missing value with 9.97e36. */
const LARGEST_VALUE = 1e30;
/** Distances within this share of each other count as one sphere. More would mix near and far measurements. */
const SHELL_THICKNESS_SHARE = 0.15;
/** About 4.5° apart. More makes a larger resource. */
const MOST_DIRECTIONS = 2000;
/** The sines of 45° and of 20° from the plane between the ears. */
const [BESIDE_SINE, MEDIAN_SINE] = [0.7, 0.35];
/** The interaural level difference that shows which ear is which. A real head gives about 10 dB. */
const LEAST_SHADOW_DB = 0.5;

function energyOf({ samples }: MeasuredHrir): number {
  return samples.reduce((sum, sample) => sum + sample * sample, 0);
}

function isUsable({ direction, ears }: HrirPair): boolean {
  const isHeard = (ear: MeasuredHrir) => {
    const energy = energyOf(ear);
    return energy > 0 && energy < LARGEST_VALUE ** 2 && Math.abs(ear.delayFrames) < LARGEST_VALUE;
  };
  return direction.every(Number.isFinite) && ears.every(isHeard);
}

function usable(path: string, all: HrirPair[], note: Note): HrirPair[] {
  const kept = all.filter(isUsable);
  const lost = `${all.length - kept.length} of ${all.length} measurements are silent or hold a value that is no number`;
  if (2 * kept.length < all.length) throw new UserError(`${path}: ${lost}.`);
  if (kept.length < all.length) note(`${lost}, and are left out.`);
  return kept;
}

/**
 * Keeps one distance: the farthest, since the renderer has no near field, unless a nearer one has over twice the
 * directions.
 */
function oneShell(all: HrirPair[], note: Note): HrirPair[] {
  const shells: HrirPair[][] = [];
  for (const measurement of all.toSorted((a, b) => b.radius - a.radius)) {
    const shell = shells.at(-1);
    if (shell && measurement.radius >= (1 - SHELL_THICKNESS_SHARE) * shell[0].radius) shell.push(measurement);
    else shells.push([measurement]);
  }
  if (shells.length === 1) return all;
  const [chosen] = shells.filter((shell) => shells.every((other) => 2 * shell.length >= other.length));
  note(`Of ${shells.length} distances, ${Number(chosen[0].radius.toPrecision(3))} m is used.`);
  return chosen;
}

function thinned(all: HrirPair[], note: Note): HrirPair[] {
  if (all.length <= MOST_DIRECTIONS) return all;
  const kept = [...new Set(sphereDirections(MOST_DIRECTIONS).map((direction) => nearest(all, direction)))];
  note(`Of ${all.length} directions, ${kept.length} evenly spread ones are used.`);
  return kept;
}

/** Many published files have ReceiverPosition the wrong way round, so the head's shadow decides. */
function leftEarFirst(path: string, all: HrirPair[], note: Note): HrirPair[] {
  const sides = [-1, 1]
    .map((side) =>
      all
        .filter(({ direction }) => side * direction[0] > BESIDE_SINE)
        .map(({ ears }) => side * energyToDb(energyOf(ears[1]) / energyOf(ears[0]))),
    )
    .filter((levelsDb) => levelsDb.length > 0);
  if (sides.length === 0 || !all.some(({ direction }) => Math.abs(direction[0]) < MEDIAN_SINE))
    throw new UserError(`${path} covers too little: it needs sources both to a side and ahead, above or behind.`);
  const shadowDb = mean(sides.map(mean));
  if (Math.abs(shadowDb) < LEAST_SHADOW_DB) note("Neither ear is louder on its own side. The first is taken as left.");
  if (shadowDb > -LEAST_SHADOW_DB) return all;
  note("The first ear is the louder on the right, so it is taken as the right one.");
  return all.map((measurement) => ({ ...measurement, ears: measurement.ears.toReversed() }));
}

export function selectSphere(path: string, all: HrirPair[], note: Note): HrirPair[] {
  return leftEarFirst(path, thinned(oneShell(usable(path, all, note), note), note), note);
}
