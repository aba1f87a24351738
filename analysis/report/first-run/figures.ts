// A scene's figures for a reader who knows no acoustics, for the terminal and the page alike.

import { formatNumber } from "../../metrics/format.ts";
import { energyToDb, mean } from "../../signal/series.ts";
import { checksIn } from "../../validation/compare.ts";
import type { SceneResult } from "../../validation/first-run.ts";
import type { PairMeasurement } from "../../validation/measure.ts";
import { type Cell, plain, textTable } from "../table.ts";

const BAND_NAMES = ["Bass", "Middle", "Treble"];
const MIDDLE = 1;

export const LEGEND =
  "Reference is an offline ray tracer. Earshot and Stock, Godot's own AudioStreamPlayer3D, are recorded in Godot. " +
  "Reverb time is how long the middle frequencies take to fall by 60 dB. " +
  "Levels are against the same sound with nothing round it. " +
  "They are physical: in a game, Earshot turns a loud room down to keep the mix. Each figure is the mean of 8 placements.";

function reverbTime(measurements: PairMeasurement[]): string {
  const seconds = measurements.flatMap((pair) => pair[MIDDLE].lateDecaySeconds ?? []);
  return seconds.length > 0 ? `${formatNumber(mean(seconds))} s` : "none";
}

/** All that arrives against the direct sound in free field. Where that is hidden, `reflectedDb` holds it already. */
export function levelDb(measurements: PairMeasurement[], band: number, isClear: (pair: number) => boolean): number {
  return mean(
    measurements.map((pair, index) =>
      energyToDb(10 ** ((pair[band].reflectedDb ?? -Infinity) / 10) + Number(isClear(index))),
    ),
  );
}

export function figureRows({ comparison }: SceneResult): Cell[][] {
  const { reference, referenceMeasurements, takes } = comparison;
  const columns = [{ name: "reference", measurements: referenceMeasurements }, ...takes];
  const levels = BAND_NAMES.map((label, band) => [
    `${label} level`,
    ...columns.map(({ name, measurements }) => {
      const db = levelDb(measurements, band, (pair) => name === "stock" || reference.echograms[pair].directIsClear);
      return `${formatNumber(db, 1).replace(/^(?=\d)(?!0\.0$)/, "+")} dB`;
    }),
  ]);
  const times = ["Reverb time", ...columns.map(({ measurements }) => reverbTime(measurements))];
  // A few early reflections in the open have no decay to fit.
  const rings = referenceMeasurements.some((pair) => pair[MIDDLE].lateDecaySeconds !== null);
  return [["", "Reference", "Earshot", "Stock"], ...(rings ? [times] : []), ...levels].map(plain);
}

export function verdictOf(results: SceneResult[]): string {
  const checks = results.flatMap(({ comparison }) => checksIn(comparison));
  const bounded = checks.filter(({ bound }) => bound !== null).length;
  const missed = checks.filter((check) => check.missed).length;
  if (missed === 0) return `Earshot agrees with the reference: all ${bounded} checks are within their bounds.`;
  const names = results.filter(({ comparison }) => !comparison.passed).map(({ scene }) => scene.name);
  return `${missed} of ${bounded} checks missed their bounds, in ${names.join(", ")}.`;
}

export function sceneResultText(result: SceneResult): string {
  const table = textTable(figureRows(result).map((row) => row.map(({ text }) => text)));
  return `\n${result.scene.title}. ${result.scene.point}\n${table.replace(/^/gm, "  ")}\n`;
}

export const NEXT_STEPS = [
  ["npm run demo", "Walk through a level, and flip between Earshot and Godot's own sound"],
  ["npx earshot install ../my-game", "Put the addon in a game"],
  ["npm run validate", "Check all the test scenes, which takes far longer"],
];
