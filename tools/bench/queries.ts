// What `query_path` costs a game, in real Godot without a window, and how often it agrees with what is played.
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import { PRESETS } from "../../ts/shared/materials.ts";
import type { Figure } from "./figure.ts";
import { quantile } from "./quantile.ts";

const MATERIALS = ["generic", "plaster", "concrete", "wood", "brick", "carpet"];
const FIRST_SEED = 2001;
const SEEDS = 30;

export async function timeQueries(): Promise<Figure[]> {
  await buildAddon();
  progress("Timing queries");
  const { reports } = await runScript("benchmarks/queries");
  return Object.entries<number[]>(reports).flatMap(([name, times]) => [
    { name: `${name}, median`, unit: "ms", value: quantile(times, 0.5), atMost: 1 },
    { name: "The same, 95th percentile", unit: "ms", value: quantile(times, 0.95) },
  ]);
}

export async function compareQueries(): Promise<Figure[]> {
  progress("Comparing queries with what is played");
  const { LAYOUTS, missDb } = await import("../../tests/acoustics/queries/query-layouts.ts");
  // Each level leaves tens of megabytes of rays, which the collector cannot see.
  setFlagsFromString("--expose-gc");
  const collect: () => void = runInNewContext("gc");
  const figures: Figure[] = [];
  for (const [name, layout] of Object.entries(LAYOUTS)) {
    const misses = Array.from({ length: SEEDS }, (_, index) =>
      Math.abs(missDb(layout, FIRST_SEED + index, { madeOf: PRESETS[MATERIALS[index % MATERIALS.length]] })),
    );
    collect();
    await setImmediate();
    const share = misses.filter((miss) => miss < 3).length / SEEDS;
    figures.push(
      { name: `Within 3 dB ${name}`, unit: "%", value: 100 * share, atLeast: 100 },
      { name: "The median difference", unit: "dB", value: quantile(misses, 0.5) },
      { name: "The largest", unit: "dB", value: Math.max(...misses) },
    );
  }
  return figures;
}
