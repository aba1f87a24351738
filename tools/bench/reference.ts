// The command as a user runs it, from its start to its written file, with an empty cache.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { rangeFile } from "../../analysis/scenario/range.ts";
import { root } from "../paths.ts";
import { progress, runChecked } from "../process.ts";
import type { Figure } from "./figure.ts";
import { quantile } from "./quantile.ts";

const RUNS = 5;

async function secondsOf(): Promise<number> {
  const folder = mkdtempSync(join(tmpdir(), "earshot-bench-"));
  const args = ["reference", rangeFile("hall"), "--rays", "4096", "--out", join(folder, "hall.wav")];
  const began = performance.now();
  await runChecked(process.execPath, [join(root, "bin", "earshot.mjs"), ...args], { env: { EARSHOT_CACHE: folder } });
  const seconds = (performance.now() - began) / 1000;
  rmSync(folder, { recursive: true });
  return seconds;
}

export async function timeReference(): Promise<Figure[]> {
  progress("Timing the reference");
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await secondsOf());
  return [{ name: "The hall, 4,096 rays in each band, median", unit: "s", value: quantile(times, 0.5), atMost: 3 }];
}
