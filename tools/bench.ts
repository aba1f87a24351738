import { cpus } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { textTable } from "../analysis/report/table.ts";
import { timeCaves } from "./bench/caves.ts";
import { timeConvolution } from "./bench/convolution.ts";
import { timeGovernors, timeScaling, timeTicks } from "./bench/crowd.ts";
import { timeDebugTools } from "./bench/debug-tools.ts";
import { timeEvents } from "./bench/events.ts";
import { type Figure, isMissed, rowOf } from "./bench/figure.ts";
import { timeInvisibleWalls } from "./bench/invisible-walls.ts";
import { timeLargeWorlds } from "./bench/large-worlds.ts";
import { timeLevels } from "./bench/level.ts";
import { compareQueries, timeQueries } from "./bench/queries.ts";
import { timeRays } from "./bench/rays.ts";
import { timeReference } from "./bench/reference.ts";
import { timeRenderer } from "./bench/renderer.ts";

function count(text: string): number {
  const value = Number(text);
  if (!Number.isInteger(value) || value < 1 || value > 1024) throw new InvalidArgumentError("Give 1 to 1024.");
  return value;
}

const PARTS: Record<string, () => Promise<Figure[]>> = {
  renderer: () => timeRenderer(options.sources, options.rounds),
  rays: timeRays,
  ticks: timeTicks,
  scaling: timeScaling,
  governors: timeGovernors,
  levels: timeLevels,
  worlds: timeLargeWorlds,
  walls: timeInvisibleWalls,
  events: timeEvents,
  caves: timeCaves,
  queries: timeQueries,
  answers: compareQueries,
  reference: timeReference,
  convolution: timeConvolution,
  instruments: timeDebugTools,
};

const options = new Command("npm run bench --")
  .description("Times Earshot beside OpenAL Soft, Embree and the stock player. It exits with 1 if a target is missed.")
  .addOption(new Option("--only <part...>", "some parts").choices(Object.keys(PARTS)))
  .option("--json", "print the figures as JSON")
  .option("--sources <counts>", "of the renderer, with commas", (text) => text.split(",").map(count), [1, 64, 256])
  .option("--rounds <count>", "the renderer's turns of half a second of sound", count, 21)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ json?: boolean; only?: string[]; sources: number[]; rounds: number }>();

const processor = cpus()[0]?.model ?? "unknown processor";
if (!options.json) console.log(processor);
const parts: Record<string, (Figure & { missed: boolean })[]> = {};
for (const name of options.only ?? Object.keys(PARTS)) {
  parts[name] = (await PARTS[name]()).map((figure) => ({ ...figure, missed: isMissed(figure) }));
  if (!options.json) console.log(`\n${textTable([[name, "", "", ""], ...parts[name].map(rowOf)])}`);
}
if (options.json) console.log(JSON.stringify({ processor, parts }, null, 2));
if (
  Object.values(parts)
    .flat()
    .some(({ missed }) => missed)
)
  process.exitCode = 1;
