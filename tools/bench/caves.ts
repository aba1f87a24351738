// What a carve and a probe cost a game: real Godot, without a window, in real time.

import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import type { Figure } from "./figure.ts";
import { quantile } from "./quantile.ts";

export async function timeCaves(): Promise<Figure[]> {
  await buildAddon();
  progress("Timing carves and probes");
  const { reports } = await runScript("benchmarks/voxel_edits");
  const figuresOf = (name: string, times: number[], atMost?: number) => [
    { name: `${name}, median`, unit: "ms", value: quantile(times, 0.5), atMost },
    { name: "The same, 95th percentile", unit: "ms", value: quantile(times, 0.95) },
  ];
  return [
    ...figuresOf("A carve in 256³ cells", reports.carves, 1),
    ...figuresOf("A probe and its interpretation", reports.probes, 2),
    ...figuresOf("The whole start of a shot with its probe", reports.shots),
  ];
}
