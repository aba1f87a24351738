// What the panel and the debug view cost: real Godot, without a window and in real time, so with no GPU's share.
import { mean } from "../../analysis/signal/series.ts";
import { buildAddon } from "../../support/build/cmake.ts";
import { progress } from "../../support/progress.ts";
import { runScript } from "../../tests/godot/scripts.ts";
import type { Figure } from "./figure.ts";
import { writeHall } from "./hall.ts";
import { quantile } from "./quantile.ts";
import { HALL_TRIANGLES } from "./rays.ts";

const PLAYERS = 16;
const CASES = {
  moving: "With neither",
  hidden: "Both hidden",
  panel: "The panel",
  one: "One source drawn",
  all: "Everything drawn",
};

export async function timeDebugTools(): Promise<Figure[]> {
  await buildAddon();
  progress(`Timing the debug tools with ${PLAYERS} players among ${HALL_TRIANGLES} triangles`);
  const plan = { hall: writeHall(HALL_TRIANGLES), count: PLAYERS, player: "earshot", settings: { tier: "high" } };
  const { reports } = await runScript("benchmarks/debug_tools_cost", { userArgs: [JSON.stringify(plan)] });
  return Object.entries(CASES).flatMap(([key, name]): Figure[] => {
    const { ticksMs, framesMs, cores, drawingMs = [0], inspectionMs = [0], before, after } = reports[key];
    const isOff = key === "moving" || key === "hidden";
    const inspected = after.inspected_ticks - before.inspected_ticks;
    return [
      { name: `${name}: ticks inspected`, unit: "", value: inspected, atMost: isOff ? 0 : undefined },
      { name: "  A tick, median", unit: "ms", value: quantile(ticksMs, 0.5) },
      { name: "  The debug view's answer after it, mean", unit: "ms", value: mean(inspectionMs) },
      { name: "  Earshot's main thread, mean", unit: "ms a frame", value: mean(framesMs) },
      { name: "  The debug view's drawing, mean", unit: "ms a frame", value: mean(drawingMs) },
      { name: "  All of Godot", unit: "cores", value: cores },
    ];
  });
}
