// The names that a shell sees: subcommands, options, keys of `--json`, npm scripts and environment variables.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inScratchFolder } from "../../support/folders.ts";
import { run } from "../../support/process.ts";
import { measure, writeSofa } from "../analysis/hrtf/sofa-file.ts";
import { earshot, writeClaps } from "./checkout.ts";
import { EXISTS, type Facts, filesUnder } from "./facts.ts";

const SCRIPTS_WITH_OPTIONS = ["bench", "demo", "tour"];
const NO_SOURCE = /^(\.|node_modules$|build$|out$|docs$)/;
const VARIABLE_READ = /(?:process\.env\.|getenv\("|get_environment\("|\$ENV\{)([A-Z_]+)/g;
/** A low rate keeps the resource small. */
const SMALL_HEAD = { rateHz: 8000 };
const FEW_RAYS = ["--rays", "2000"];

/** A dry room, which is soon recorded, with a check so that `compare` prints every part. */
const QUICK_SCENARIO = {
  geometry: [{ type: "room", min: [0, 0, 0], size: [4, 2.5, 3], material: "upholstery" }],
  sources: { radio: [1, 1.2, 1] },
  receivers: { chair: [3, 1.2, 2] },
  takes: ["omni"],
  tolerances: {},
  checks: [{ type: "direct", within_db: 1 }],
};

const existing = (names: string[]): Facts => Object.fromEntries(names.map((name) => [name, EXISTS]));

export const writeSmallSofa = (file: string) => writeSofa(file, measure(SMALL_HEAD));

/** A default that is told in words is left out, since words may change. */
function optionsIn(command: string, help: string): Facts {
  const facts: Facts = {};
  const entries = help.replace(/\n {3,}/g, " ").matchAll(/^ {2}(?:-\w, )?(--[\w-]+)( [<[])?(.*)$/gm);
  for (const [, option, value, text] of entries) {
    const name = `option ${command} ${option}`;
    facts[name] = value ? "takes a value" : "takes none";
    const usual = /default: ("[^"]*"|[\d.]+)\)/.exec(text)?.[1];
    if (usual) facts[`${name} default`] = usual;
    for (const choice of /choices: ((?:"[^"]*",? ?)+)/.exec(text)?.[1].match(/"[^"]*"/g) ?? [])
      facts[`${name} choice ${choice}`] = EXISTS;
  }
  return facts;
}

export async function optionFacts(checkout: string): Promise<Facts> {
  const help = await earshot(checkout, "--help");
  const facts = optionsIn("earshot", help);
  for (const [, name] of help.matchAll(/^ {2}(\w+) \[options\]/gm)) {
    facts[`subcommand ${name}`] = EXISTS;
    Object.assign(facts, optionsIn(`earshot ${name}`, await earshot(checkout, name, "--help")));
  }
  const { scripts } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
  for (const name of SCRIPTS_WITH_OPTIONS) {
    const { stdout } = await run("npm", ["run", name, "--", "--help"], { cwd: checkout, timeoutSeconds: 120 });
    Object.assign(facts, optionsIn(`npm run ${name}`, stdout));
  }
  return { ...facts, ...existing(Object.keys(scripts).map((name) => `npm script ${name}`)) };
}

/** Those that the source reads. What each then does is for the tests of its own part. */
export function environmentFacts(checkout: string): Facts {
  const names = readdirSync(checkout, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !NO_SOURCE.test(entry.name))
    .flatMap(({ name }) => filesUnder(join(checkout, name)).map((path) => join(checkout, name, path)))
    .filter((file) => /\.(ts|mjs|cpp|gd|cmake)$/.test(file))
    .flatMap((file) => [...readFileSync(file, "utf8").matchAll(VARIABLE_READ)])
    .map(([, name]) => `environment variable ${name}`);
  return existing(names.sort());
}

function keysIn(path: string, value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keysIn(path, item));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [`${path}.${key}`, ...keysIn(`${path}.${key}`, item)]);
}

/** Runs each subcommand whose keys the manual gives. `game` is a stored project, whose TypeScript must still compile. */
export function jsonFacts(checkout: string, game: string): Promise<Facts> {
  return inScratchFolder("compatibility", async (folder) => {
    const [project, scenario] = [join(folder, "game"), join(folder, "room.json")];
    cpSync(game, project, { recursive: true });
    // A file that no record vouches for makes `install` print a backup.
    cpSync(join(game, "project.godot"), join(project, "addons/earshot/README.md"));
    writeFileSync(scenario, JSON.stringify(QUICK_SCENARIO));
    const commands = [
      ["install", project],
      ["bundle", project],
      ["hrtf", await writeSmallSofa(join(folder, "head.sofa"))],
      ["doctor"],
      ["analyze", writeClaps(join(folder, "claps.wav"))],
      ["reference", scenario, ...FEW_RAYS, "--out", join(folder, "reference.wav")],
      ["compare", scenario, ...FEW_RAYS, "--out", folder],
    ];
    const keys: string[] = [];
    for (const args of commands)
      keys.push(...keysIn(`key earshot ${args[0]} --json`, JSON.parse(await earshot(checkout, ...args, "--json"))));
    return existing(keys);
  });
}
