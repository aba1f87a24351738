// What 500 events in one frame cost a game: real Godot, without a window, in real time.

import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import type { Figure } from "./figure.ts";
import { medianOf } from "./quantile.ts";

export async function timeEvents(): Promise<Figure[]> {
  await buildAddon();
  progress("Timing 500 events in one frame");
  const bursts: Record<string, number>[] = (await runScript("benchmarks/many_events")).reports.bursts;
  const median = (key: string) => medianOf(bursts, (burst) => burst[key]);
  return [
    { name: "500 events in one frame", unit: "ms", value: median("frameMs"), atMost: 8 },
    { name: "Of that, the calls", unit: "ms", value: median("emittingMs") },
    { name: `The start of the ${median("played")} winners`, unit: "frames", value: median("framesToStart") },
    { name: "The longest of those frames", unit: "ms", value: median("longestLaterFrameMs") },
  ];
}
