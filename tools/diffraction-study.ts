// `npm run diffraction-study`: diffraction against wave solutions. See docs/internals/diffraction-study.md.
import { Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../support/user-error.ts";
import { BANDS, type Case, FAMILIES, figuresOf, measureFamily, showBands, showCase } from "./diffraction/accuracy.ts";
import type { Setting } from "./diffraction/heard-steps.ts";
import type { RenderedWalk } from "./diffraction/rendered-walks.ts";
import type { Subject } from "./diffraction/subject.ts";
import { BODIES, measureTessellation, showSpread } from "./diffraction/tessellation.ts";

const DEFAULT_SEEDS = 4;
const PARTS = [...Object.keys(FAMILIES), "tessellation", "walks", "unsolved", "crowds"];
/** These take minutes of real time, and an idle machine. So they run only when they are named. */
const PLAYED = {
  "played-crowd": { tier: "auto", sources: 64 },
  "played-high-crowd": { tier: "high", sources: 64 },
  "played-low": { tier: "low", sources: 2 },
  "played-low-crowd": { tier: "low", sources: 64 },
};
const CROWDS = [
  ["high", 1],
  ["high", 64],
  ["medium", 64],
  ["low", 64],
  ["low", 192],
] as const;
const WALKING_PARTS = ["walks", "unsolved", "crowds", ...Object.keys(PLAYED)];

function parseSeeds(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

const options = new Command("npm run diffraction-study --")
  .addOption(
    new Option("--only <part...>", "run only these families or parts").choices([...PARTS, ...Object.keys(PLAYED)]),
  )
  .addOption(new Option("--subject <name>", "what is measured").choices(["engine", "reference"]).default("engine"))
  .option("--seeds <count>", "scenes per family", parseSeeds, DEFAULT_SEEDS)
  .option("--verbose", "print each case, with its losses in dB")
  .parse()
  .opts<{ only?: string[]; subject: string; seeds: number; verbose?: boolean }>();
if (options.only?.some((part) => WALKING_PARTS.includes(part)) && options.subject !== "engine")
  throw new UserError("only the engine can walk: the reference has no ticks.");
const parts = options.only ?? PARTS;

// Each is loaded only when it is asked for, because the engine needs a build.
const subject: Subject = (await import(`./diffraction/${options.subject}-subject.ts`))[`${options.subject}Subject`];

function printTable(heads: string[], rows: string[][]): void {
  console.log(`${[heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

function printDetails(name: string, lines: string[]): void {
  if (options.verbose) console.log([name, ...lines, ""].join("\n"));
}

const greatestPerBand = (all: number[][]) => showBands(BANDS.map((band) => Math.max(...all.map((one) => one[band]))));

function rowOf(name: string, cases: Case[]): string[] {
  const { cases: count, shareWithin, worstErrorDb, meanErrorDb } = figuresOf(cases);
  return [name, String(count), (100 * shareWithin).toFixed(0), worstErrorDb.toFixed(1), showBands(meanErrorDb)];
}

async function studyAccuracy(families: string[]): Promise<void> {
  const rows: string[][] = [];
  const all: Case[] = [];
  for (const family of families) {
    const cases = await measureFamily(subject, family, options.seeds);
    printDetails(family, cases.map(showCase));
    rows.push(rowOf(family, cases));
    all.push(...cases);
  }
  printTable(
    ["Family", "Cases", "Within 3, 3 and 5 dB, %", "Worst error, dB", "Too loud on average: low, mid, high, dB"],
    [...rows, rowOf("all", all)],
  );
}

async function studyTessellation(): Promise<void> {
  const rows: string[][] = [];
  for (const body of Object.keys(BODIES)) {
    const spreads = await measureTessellation(subject, body);
    printDetails(body, spreads.map(showSpread));
    rows.push([body, greatestPerBand(spreads.map(({ spreadDb }) => spreadDb))]);
  }
  printTable(["Shape", "Greatest spread between its forms: low, mid, high, dB"], rows);
}

async function studyWalks(): Promise<void> {
  const { measureWalk, showMoment, WALKS } = await import("./diffraction/walks.ts");
  const rows: string[][] = [];
  for (const name of Object.keys(WALKS)) {
    const moments = await measureWalk(name);
    printDetails(name, moments.map(showMoment));
    rows.push([name, greatestPerBand(moments.map(({ excessDb }) => excessDb))]);
  }
  printTable(["Walk", "Greatest step beyond the true one: low, mid, high, dB"], rows);
}

async function studyUnsolvedWalks(): Promise<void> {
  const { DOORS, doorWalk, greatestStepsDb, woodWalk } = await import("./diffraction/unsolved-walks.ts");
  const [woods, doors]: number[][][] = [[], []];
  for (let seed = 1; seed <= options.seeds; seed++) woods.push(await greatestStepsDb(woodWalk(seed)));
  for (const [, door] of DOORS) doors.push(await greatestStepsDb(doorWalk(door)));
  printDetails("woods", woods.map(showBands));
  printDetails(
    "doors",
    doors.map((steps, index) => `${showBands(steps)}  ${DOORS[index][0]}`),
  );
  printTable(
    ["Walks with no true field", "Greatest step: low, mid, high, dB"],
    [
      ["over rolling ground in a wood", greatestPerBand(woods)],
      ["by a hinged door", greatestPerBand(doors)],
    ],
  );
}

async function studyCrowds(): Promise<void> {
  const { PLAYED: names } = await import("./diffraction/heard-steps.ts");
  const { renderWalk } = await import("./diffraction/rendered-walks.ts");
  const { WALKS } = await import("./diffraction/walks.ts");
  const rows: string[][] = [];
  for (const [tier, sources] of CROWDS) {
    for (const name of names) {
      const walks: RenderedWalk[] = [];
      for (let seed = 1; seed <= (sources > 1 ? options.seeds : 1); seed++)
        walks.push(await renderWalk(WALKS[name](), { tier, sources, seed }));
      const greatest = (figure: "lateSeconds" | "onsetLateSeconds" | "longestWaitSeconds") =>
        Math.max(...walks.map((walk) => walk[figure])).toFixed(2);
      const late = [greatest("lateSeconds"), greatest("onsetLateSeconds"), greatest("longestWaitSeconds")];
      rows.push([name, tier, String(sources), greatestPerBand(walks.map(({ excessDb }) => excessDb)), ...late]);
    }
  }
  const heads = [
    "Greatest step beyond the true one: low, mid, high, dB",
    "Late by, s",
    "Its onset, s",
    "Longest wait, s",
  ];
  printTable(["Rendered walk", "Tier", "Sounds", ...heads], rows);
}

async function studyPlayedWalks(part: string, setting: Setting): Promise<void> {
  const { playWalks } = await import("./diffraction/played-walks.ts");
  const walks = await playWalks(setting);
  for (const { name, lossesDb, trueLossesDb } of walks)
    printDetails(
      name,
      lossesDb.map((lossDb, tick) => `true ${showBands(trueLossesDb[tick])}  measured ${showBands(lossDb)}`),
    );
  printTable(
    [
      part,
      "Greatest step beyond the true one: low, mid, high, dB",
      "Worst artefact, dB",
      "Late by, s",
      "Its onset, s",
      "Voices",
      "Tiers",
      "Longest wait, ticks",
      "Late blocks",
    ],
    walks.map((walk) => [
      walk.name,
      showBands(walk.excessDb),
      `${walk.clickDb.toFixed(0)}, after ${walk.clickAtSeconds.toFixed(2)} s`,
      walk.lateSeconds.toFixed(2),
      walk.onsetLateSeconds.toFixed(2),
      ...[walk.voices, walk.tiers.join(", "), walk.longestWaitTicks, walk.lateBlocks].map(String),
    ]),
  );
}

const families = parts.filter((part) => part in FAMILIES);
if (families.length > 0) await studyAccuracy(families);
if (parts.includes("tessellation")) await studyTessellation();
if (parts.includes("walks") && options.subject === "engine") await studyWalks();
if (parts.includes("unsolved") && options.subject === "engine") await studyUnsolvedWalks();
if (parts.includes("crowds") && options.subject === "engine") await studyCrowds();
for (const [part, setting] of Object.entries(PLAYED)) if (parts.includes(part)) await studyPlayedWalks(part, setting);
