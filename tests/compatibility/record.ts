// Has a checkout of a release save one of everything, and records what it reads back and the names that it has.
// Usage: npx tsx tests/compatibility/record.ts CHECKOUT
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { inScratchFolder } from "../../support/folders.ts";
import { earshot, type Outcome, runScript, setUpProject } from "./checkout.ts";
import { environmentFacts, jsonFacts, optionFacts, writeSmallSofa } from "./command-facts.ts";
import { CHECKSUM_FILE, checksumsOf, compatibilityDir, type Facts, filesUnder } from "./facts.ts";
import { scenarioFacts, scenarioFiles } from "./scenario-facts.ts";
import { schemaFacts, unusedKeys } from "./schema-facts.ts";

const NOT_STORED = /^(\.godot|addons|scripts)\/|\.(wav|sofa|uid)$|^tsconfig\.json$/;

if (!process.argv[2]) throw new Error("Name the folder of a checkout of the release.");
const checkout = resolve(process.argv[2]);
process.chdir(checkout);
const authored = join(compatibilityDir, "authored");
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

function factsOf({ facts, complaints }: Outcome): Facts {
  if (complaints.length > 0) throw new Error(complaints.join("\n"));
  return facts;
}

function expectEveryKeyUsed(): void {
  const scenarios = scenarioFiles(join(authored, "scenarios")).map((file) => parse(read(authored, "scenarios", file)));
  const unused = [
    ...unusedKeys(checkout, "scenario", scenarios),
    ...unusedKeys(checkout, "bank", [parse(read(authored, "project/bank.json"))]),
  ];
  if (unused.length > 0) throw new Error(`No file in ${authored} uses ${unused.join(", ")}.`);
}

/** Keys, scripts and variables that the manual does not show are no promise. */
function documented(facts: Facts): Facts {
  const pages = filesUnder(join(checkout, "docs")).filter((file) => file.endsWith(".md"));
  const manual = [read(checkout, "README.md"), ...pages.map((page) => read(checkout, "docs", page))].join("\n");
  const words = new Set(manual.match(/`[^`\n]+`|^npm .*/gm)?.flatMap((code) => code.match(/[\w-]+/g) ?? []));
  const isShown = (word: string) => words.has(word) || words.has(`show_${word}`);
  return Object.fromEntries(
    Object.entries(facts).filter(([name]) => {
      const shown = /^(?:key [^.]*(?:\.\w+\(\))?\.|npm script |environment variable )(.*)/.exec(name)?.[1];
      return shown === undefined || shown.split(".").every(isShown);
    }),
  );
}

/** The release's own, wherever it kept it. */
async function scenarioReader() {
  const isReader = (path: string) => read(checkout, "analysis", path).includes("function openScenario(");
  const path = filesUnder(join(checkout, "analysis")).find(isReader);
  if (!path) throw new Error(`${checkout} has no openScenario.`);
  return (await import(pathToFileURL(join(checkout, "analysis", path)).href)).openScenario;
}

async function saveProject(project: string, release: string): Promise<void> {
  await setUpProject(checkout, join(authored, "project"), project);
  await earshot(checkout, "bundle", project);
  await earshot(checkout, "hrtf", await writeSmallSofa(join(project, "head.sofa")));
  factsOf(await runScript(project, "save"));
  for (const path of filesUnder(project).filter((path) => !NOT_STORED.test(path)))
    cpSync(join(project, path), join(release, "project", path));
  cpSync(join(project, "addons/earshot/.installed.json"), join(release, "installed/.installed.json"));
  cpSync(join(project, "addons/earshot/README.md"), join(release, "installed/README.txt"));
}

async function record(scratch: string, release: string): Promise<void> {
  expectEveryKeyUsed();
  await saveProject(join(scratch, "saved"), release);
  cpSync(join(authored, "scenarios"), join(release, "scenarios"), { recursive: true });
  await setUpProject(checkout, join(release, "project"), join(scratch, "read"));
  await setUpProject(checkout, join(authored, "project"), join(scratch, "plain"));
  const parts = {
    project: factsOf(await runScript(join(scratch, "read"), "read")),
    addon: documented(factsOf(await runScript(join(scratch, "plain"), "names"))),
    scenarios: await scenarioFacts(join(release, "scenarios"), await scenarioReader()),
    schemas: schemaFacts(checkout),
    options: documented(await optionFacts(checkout)),
    environment: documented(environmentFacts(checkout)),
    json: documented(await jsonFacts(checkout, join(release, "project"))),
  };
  mkdirSync(join(release, "facts"));
  for (const [part, facts] of Object.entries(parts))
    writeFileSync(join(release, "facts", `${part}.json`), `${JSON.stringify(facts, null, 1)}\n`);
  writeFileSync(join(release, CHECKSUM_FILE), checksumsOf(release));
}

const target = join(compatibilityDir, `released-${JSON.parse(read(checkout, "package.json")).version}`);
if (existsSync(target)) throw new Error(`${target} exists, and a release is recorded once.`);
await inScratchFolder("compatibility", async (scratch) => {
  await record(scratch, join(scratch, "release"));
  cpSync(join(scratch, "release"), target, { recursive: true });
});
console.log(`Wrote ${target}.`);
