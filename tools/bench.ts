import { cpus } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { timeCaves } from "./bench/caves.ts";
import { EVENTS_BOUND_MS, type EventCost, timeEvents } from "./bench/events.ts";
import { type EditCost, LEVEL_BOUNDS, type LevelCost, timeEdits, timeLevels } from "./bench/level.ts";
import { type RendererCost, timeRenderer } from "./bench/renderer.ts";

/** A full source may cost this many of OpenAL Soft's HRTF voices, even of those that stand still. */
const RATIO_BOUND = 4;
const RATIO_GOAL = 2;

function count(text: string): number {
  const value = Number(text);
  if (!Number.isInteger(value) || value < 1 || value > 1024) throw new InvalidArgumentError("Give 1 to 1024.");
  return value;
}

function verdict(ratio: number): string {
  if (ratio > RATIO_BOUND) return `over the bound of ${RATIO_BOUND}`;
  return ratio > RATIO_GOAL ? `within the bound of ${RATIO_BOUND}` : `within the goal of ${RATIO_GOAL}`;
}

function printRenderer(processor: string, costs: RendererCost[]): void {
  console.log(`${processor}, ${costs[0].instructionSet}; OpenAL ${costs[0].openAlVersion}`);
  console.log("Microseconds a source for 512 frames at 48 kHz. Earshot: an HRIR, 16 gliding reflections and a tail.\n");
  const headings = ["sources", "Earshot", "OpenAL moving", "ratio", "OpenAL still", "ratio"];
  console.log(headings.join("  "));
  for (const cost of costs) {
    const cells = [
      `${cost.sources}`,
      cost.earshotUs.toFixed(1),
      cost.openAlMovingUs.toFixed(1),
      cost.ratioToMoving.toFixed(2),
      cost.openAlStillUs.toFixed(1),
      cost.ratio.toFixed(2),
    ];
    const row = cells.map((cell, i) => cell.padStart(headings[i].length)).join("  ");
    const spread = cost.ratioQuartiles.map((quartile) => quartile.toFixed(2)).join(" to ");
    console.log(`${row} (quartiles ${spread}): ${verdict(cost.ratio)}`);
  }
}

const rounded = (costs: object[]) =>
  JSON.parse(JSON.stringify(costs, (_, value) => (typeof value === "number" ? Number(value.toFixed(2)) : value)));

function printEvents(events: EventCost): void {
  console.log(`\n500 events in one frame, in real Godot. Bound: ${EVENTS_BOUND_MS} ms.`);
  console.table(rounded([events]));
}

function printLevels(levels: LevelCost[], edits: EditCost[]): void {
  const { readySeconds, longestFrameMs, editSeconds } = LEVEL_BOUNDS;
  console.log(
    `\nA level with 45 players, in real Godot. Bounds: ready in ${readySeconds} s, frames under ${longestFrameMs} ms.`,
  );
  console.table(rounded(levels));
  console.log(`Edits among 5,000 bodies. Bound: heard in ${editSeconds} s.`);
  console.table(rounded(edits));
}

const options = new Command("npm run bench --")
  .description("Times Earshot's renderer beside OpenAL Soft, and large levels and many events in real Godot.")
  .addOption(new Option("--only <part>", "one part").choices(["renderer", "levels", "events", "caves"]))
  .option("--json", "print the figures as JSON")
  .option("--sources <counts>", "numbers of sources, with commas", (text) => text.split(",").map(count), [64, 256])
  .option("--rounds <count>", "turns of half a second of sound", count, 21)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ json?: boolean; only?: string; sources: number[]; rounds: number }>();

const processor = cpus()[0]?.model ?? "unknown processor";
const isWanted = (part: string) => (options.only ?? part) === part;
const renderer = isWanted("renderer") ? await timeRenderer(options.sources, options.rounds) : [];
const levels = isWanted("levels") ? await timeLevels() : [];
const edits = isWanted("levels") ? await timeEdits() : [];
const events = isWanted("events") ? await timeEvents() : undefined;
const caves = isWanted("caves") ? await timeCaves() : [];
if (options.json) {
  const bounds = {
    ratioBound: RATIO_BOUND,
    ratioGoal: RATIO_GOAL,
    levelBounds: LEVEL_BOUNDS,
    eventsBoundMs: EVENTS_BOUND_MS,
  };
  console.log(JSON.stringify({ processor, ...bounds, renderer, levels, edits, events, caves }, null, 2));
} else {
  if (renderer.length > 0) printRenderer(processor, renderer);
  if (levels.length > 0) printLevels(levels, edits);
  if (events) printEvents(events);
  if (caves.length > 0) console.table(rounded(caves));
}
const misses = [
  ...renderer.map(({ ratio }) => ratio > RATIO_BOUND),
  ...levels.map(({ readySeconds }) => readySeconds > LEVEL_BOUNDS.readySeconds),
  ...levels.map(({ longestFrameMs }) => longestFrameMs > LEVEL_BOUNDS.longestFrameMs),
  ...edits.map(({ editSeconds }) => editSeconds > LEVEL_BOUNDS.editSeconds),
  ...caves.map(({ medianMs, boundMs }) => medianMs > boundMs),
  (events?.frameMs ?? 0) > EVENTS_BOUND_MS,
];
if (misses.includes(true)) process.exitCode = 1;
