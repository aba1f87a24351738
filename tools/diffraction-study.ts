// `npm run diffraction-study`: diffraction against wave solutions. See docs/internals/diffraction-study.md.
import { Command, InvalidArgumentError, Option } from "commander";
import { type Case, FAMILIES, figuresOf, measureFamily, showBands, showCase } from "./diffraction/accuracy.ts";
import type { Subject } from "./diffraction/subject.ts";

const DEFAULT_SEEDS = 6;

function parseSeeds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

const options = new Command("npm run diffraction-study --")
  .addOption(new Option("--only <family...>", "run only these").choices(Object.keys(FAMILIES)))
  .addOption(new Option("--subject <name>", "what is measured").choices(["engine", "reference"]).default("engine"))
  .option("--seeds <count>", "scenes per family", parseSeeds, DEFAULT_SEEDS)
  .option("--verbose", "print each case, with its losses in dB")
  .parse()
  .opts<{ only?: string[]; subject: string; seeds: number; verbose?: boolean }>();

// Each is loaded only when it is asked for, because the engine needs a build.
const subject: Subject = (await import(`./diffraction/${options.subject}-subject.ts`))[`${options.subject}Subject`];

function rowOf(name: string, cases: Case[]): string {
  const { cases: count, shareWithin, worstErrorDb, meanErrorDb } = figuresOf(cases);
  const cells = [name, count, (100 * shareWithin).toFixed(0), worstErrorDb.toFixed(1), showBands(meanErrorDb)];
  return `| ${cells.join(" | ")} |`;
}

const rows: string[] = [];
const all: Case[] = [];
for (const family of options.only ?? Object.keys(FAMILIES)) {
  const cases = await measureFamily(subject, family, options.seeds);
  if (options.verbose) console.log(cases.map(showCase).join("\n"));
  rows.push(rowOf(family, cases));
  all.push(...cases);
}
console.log("| Family | Cases | Within 3, 3 and 5 dB, % | Worst error, dB | Too loud on average: low, mid, high, dB |");
console.log(["|---|---|---|---|---|", ...rows, rowOf("all", all)].join("\n"));
