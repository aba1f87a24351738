// `npm run soak`: a streamed game in real time, through a real audio driver. It must have no dropout, and flat memory.
import { Command, InvalidArgumentError } from "commander";
import { textTable } from "../analysis/report/table.ts";
import { buildAddon } from "../support/build/cmake.ts";
import { progress } from "../support/progress.ts";
import { type Figure, isMissed, rowOf } from "./bench/figure.ts";
import { growthMb, MAX_GROWTH_MB } from "./soak/memory.ts";
import { playSoak } from "./soak/play.ts";

const LISTED_FAULTS = 20;

function parseMinutes(text: string): number {
  const value = Number(text);
  if (!(value >= 0.5 && value <= 600)) throw new InvalidArgumentError("Give 0.5 to 600.");
  return value;
}

const { minutes } = new Command("npm run soak --")
  .description("Plays a streamed game through PulseAudio. It exits with 1 after a dropout, or if memory grows.")
  .option("--minutes <count>", "how long it plays", parseMinutes, 30)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{ minutes: number }>();

await buildAddon();
progress(`Playing for ${minutes} min in real time. Other work on this machine can cause dropouts`);
const { reports, complaints, recordedSeconds, dropouts, plantedDropouts, stolenMs } = await playSoak(60 * minutes);
const { megabytes, chunks, shifts, shots, mostVoices, before, after } = reports.soak;
const grown = (key: string) => after[key] - before[key];
const figures: Figure[] = [
  { name: "Recorded", unit: "min", value: recordedSeconds / 60, atLeast: 0.98 * minutes },
  { name: "Dropouts", unit: "", value: dropouts.length, atMost: 0 },
  { name: "Dropouts found where one was planted", unit: "", value: plantedDropouts.length, atLeast: 1 },
  { name: "Time that a host took from this machine's cores", unit: "s", value: stolenMs / 1000 },
  { name: "Memory's growth, second quarter to last", unit: "MB", value: growthMb(megabytes), atMost: MAX_GROWTH_MB },
  { name: "Memory at its most", unit: "MB", value: Math.max(...megabytes) },
  { name: "Godot's errors and warnings", unit: "", value: complaints.length, atMost: 0 },
  {
    name: "Blocks that took longer to render than they last",
    unit: `of ${grown("blocks")}`,
    value: grown("late_blocks"),
  },
  { name: "Changes of tier", unit: `, to ${after.tier}`, value: grown("tier_changes") },
  { name: "Chunks streamed", unit: "", value: chunks },
  { name: "Shifts of the origin", unit: "", value: shifts },
  { name: "One-shots", unit: "", value: shots },
  { name: "Voices at once, at most", unit: "", value: mostVoices, atLeast: 10 },
];
console.log(textTable([["soak", "", "", ""], ...figures.map(rowOf)]));
for (const dropout of dropouts.slice(0, LISTED_FAULTS)) {
  const { fromSeconds, untilSeconds } = dropout;
  const milliseconds = Math.round(1000 * (untilSeconds - fromSeconds));
  console.log(`A dropout at ${fromSeconds.toFixed(2)} s, for ${milliseconds} ms. The host took ${dropout.stolenMs} ms`);
}
for (const complaint of complaints.slice(0, LISTED_FAULTS)) console.log(complaint);
process.exitCode = Number(figures.some(isMissed));
