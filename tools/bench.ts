import { cpus } from "node:os";
import { Command, InvalidArgumentError } from "commander";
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

function print(processor: string, costs: RendererCost[]): void {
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

const options = new Command("npm run bench --")
  .description("Times Earshot's renderer beside OpenAL Soft, in turns, by thread CPU time.")
  .option("--json", "print the figures as JSON")
  .option("--sources <counts>", "numbers of sources, with commas", (text) => text.split(",").map(count), [64, 256])
  .option("--rounds <count>", "turns of half a second of sound", count, 21)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{ json?: boolean; sources: number[]; rounds: number }>();

const processor = cpus()[0]?.model ?? "unknown processor";
const renderer = await timeRenderer(options.sources, options.rounds);
if (options.json) {
  console.log(JSON.stringify({ processor, ratioBound: RATIO_BOUND, ratioGoal: RATIO_GOAL, renderer }, null, 2));
} else {
  print(processor, renderer);
}
if (renderer.some(({ ratio }) => ratio > RATIO_BOUND)) process.exitCode = 1;
