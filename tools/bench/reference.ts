// The command as a user runs it, from its start to its written file, with an empty cache.

import { join } from "node:path";
import { testSceneFile } from "../../analysis/scenario/test-scenes.ts";
import { inScratchFolder } from "../../support/folders.ts";
import { root } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { progress } from "../../support/progress.ts";
import type { Figure } from "./figure.ts";
import { quantile } from "./quantile.ts";

const RUNS = 5;

async function secondsOf(folder: string): Promise<number> {
  const args = ["reference", testSceneFile("hall"), "--rays", "4096", "--out", join(folder, "hall.wav")];
  const began = performance.now();
  await runChecked(process.execPath, [join(root, "bin", "earshot.mjs"), ...args], { env: { EARSHOT_CACHE: folder } });
  return (performance.now() - began) / 1000;
}

export async function timeReference(): Promise<Figure[]> {
  progress("Timing the reference");
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await inScratchFolder("bench", secondsOf));
  return [
    { name: "The hall, 4,096 rays for seven octaves, median", unit: "s", value: quantile(times, 0.5), atMost: 3 },
  ];
}
