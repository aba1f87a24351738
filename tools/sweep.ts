// `npm run sweep`: adopted players beside stock ones, in sight, over generated levels.
import { Command, InvalidArgumentError } from "commander";
import { buildAddon } from "../support/build/cmake.ts";
import { progress } from "../support/progress.ts";
import { judgeSound, missText, summaryText } from "./sweep/judge.ts";
import { playSweep } from "./sweep/play.ts";

/** Every layout with every kind of building. */
const LEVELS = 30;
const ROUNDS = 6;
const WALKS = 2;

function wholeNumber(least: number) {
  return (text: string) => {
    if (!/^\d{1,9}$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`It must be a whole number from ${least}.`);
    return Number(text);
  };
}

const { seed, level, jobs } = new Command("npm run sweep --")
  .description("Plays adopted players beside stock ones over generated levels, and holds them to their bounds.")
  .option("--seed <number>", "picks the levels and the placements", wholeNumber(0), 1)
  .option("--level <number>", "plays this level alone", wholeNumber(0))
  .option("--jobs <count>", "Godots that run at once", wholeNumber(1), 2)
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<{ seed: number; level?: number; jobs: number }>();

await buildAddon();
const waiting = level === undefined ? Array.from({ length: LEVELS }, (_, number) => number) : [level];
const levelsPerJob = Array.from({ length: Math.min(jobs, waiting.length) }, (_, job) =>
  waiting.filter((_, index) => index % jobs === job),
);
progress(`Playing ${waiting.length === 1 ? "one level" : `${waiting.length} levels`} in real time, about 16 s each`);
const played = await Promise.all(
  levelsPerJob.map((levels) => playSweep({ seed, levels, rounds: ROUNDS, walks: WALKS })),
);
const verdicts = played
  .flat()
  .sort((a, b) => a.level - b.level)
  .map(judgeSound);
const misses = verdicts.filter(({ passed }) => !passed);
for (const miss of misses) console.log(missText(miss));
console.log(summaryText(verdicts));
process.exitCode = Number(misses.length > 0);
