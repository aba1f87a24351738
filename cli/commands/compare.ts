import { basename, extname, join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { openScenario, openScenarioText } from "../../analysis/capture/open-scenario.ts";
import { reportHtml } from "../../analysis/report/html.ts";
import { checkJson, comparisonJson } from "../../analysis/report/json.ts";
import { closingText, scenarioResultText } from "../../analysis/report/text.ts";
import { withProbe } from "../../analysis/scenario/probe-tier.ts";
import { type Scenario, selectPairs, TAKES, type TakeName } from "../../analysis/scenario/scenario.ts";
import { type ScenarioResult, validateScenario } from "../../analysis/validation/validate-scenario.ts";
import { UserError } from "../../support/user-error.ts";
import { checkOutputs, writeOutput } from "../../support/write-output.ts";
import { printJson, raysOption, type ScenarioFlags, timeoutOption, withScenarioFlags } from "../options.ts";
import { prepareTakes } from "../prepare.ts";

interface Flags extends ScenarioFlags {
  takes?: TakeName[];
  timeout?: number;
  late: "traced" | "probe";
  rays?: number;
  project?: string;
  scene?: string;
}

function parseTakes(text: string): TakeName[] {
  const names = text.split(",").map((name) => name.trim());
  const takes = TAKES.filter((take) => names.includes(take));
  if (takes.length !== new Set(names).size) throw new InvalidArgumentError(`Choose from ${TAKES.join(", ")}.`);
  return takes;
}

/** The scenario that `--project` and the flags beside it describe. */
function openLevel({ project = "", scene, source, receiver }: Flags): Promise<Scenario> {
  if (source === undefined || receiver === undefined)
    throw new UserError("--project needs --source and --receiver: each is x,y,z in metres, or the path of a node.");
  const place = (text: string) =>
    /^[-+\d.e\s,]+$/.test(text) && text.includes(",") ? text.split(",").map(Number) : text;
  const [sources, receivers] = [{ [source]: place(source) }, { [receiver]: place(receiver) }];
  const name = scene === undefined ? basename(resolve(project)) : basename(scene, extname(scene));
  const text = JSON.stringify({ name, geometry: { project: resolve(project), scene }, sources, receivers });
  return openScenarioText(text, "").catch((error) => {
    if (!(error instanceof UserError)) throw error;
    const flagOf = (key: string) => (key === "geometry" ? "--project" : `--${key.slice(0, -2)} `);
    throw new UserError(error.message.replace(/^:1: (geometry|sources\.|receivers\.)/gm, (_, key) => flagOf(key)));
  });
}

/** `probeFiles` are compared on the probe tier, whatever the flags say. */
async function open(files: string[], probeFiles: string[], flags: Flags): Promise<Scenario[]> {
  if ((flags.project === undefined) === (files.length === 0))
    throw new UserError("give either scenario files or --project. See --help.");
  if (flags.scene !== undefined && flags.project === undefined) throw new UserError("--scene needs --project.");
  const openAll = async (names: string[]) => {
    const opened: Scenario[] = [];
    for (const name of names) opened.push(selectPairs(await openScenario(name), flags));
    return opened;
  };
  const given = flags.project === undefined ? await openAll(files) : [await openLevel(flags)];
  const probeScenarios = await openAll(probeFiles);
  if (flags.late === "probe") return (probeScenarios.length > 0 ? probeScenarios : given).map(withProbe);
  return [...given, ...probeScenarios.map(withProbe)];
}

async function compare(scenarios: Scenario[], flags: Flags): Promise<void> {
  const report = /^\.html?$/i.test(extname(flags.out)) ? flags.out : join(flags.out, "report.html");
  checkOutputs({ "--out": report });
  await prepareTakes(flags.takes ?? scenarios.flatMap(({ takes }) => takes));
  const results: ScenarioResult[] = [];
  for (const scenario of scenarios) {
    const options = { takes: flags.takes, rateHz: flags.rate, timeoutSeconds: flags.timeout, rayCount: flags.rays };
    const result = await validateScenario(scenario, options);
    results.push(result);
    if (!flags.json) console.log(scenarioResultText(result));
  }
  writeOutput(report, reportHtml(results));
  const passed = results.every((result) => result.passed);
  const compared = results.flatMap(({ comparisons }) => comparisons.map(comparisonJson));
  const checks = results.flatMap(({ checkResults }) => checkResults.map(checkJson));
  if (flags.json) printJson({ passed, report, scenarios: compared, checks });
  else console.log(`${closingText(results)}\nReport: ${report}`);
  if (!passed) process.exitCode = 1;
}

/** With `defaults`, the scenario files may be left out. */
export function compareCommand(defaults?: { traced: string[]; probed: string[] }): Command {
  const takes = new Option(
    "--takes <list>",
    `what to capture, of ${TAKES.join(",")} (default: as each file says)`,
  ).argParser(parseTakes);
  return withScenarioFlags(new Command("compare"), "all")
    .description("capture scenarios in Godot, trace their reference, print both and write an HTML report")
    .argument("[scenario...]", defaults ? "scenario files (default: the test scenes)" : "scenario files")
    .option(
      "--project <folder>",
      "in their place, a Godot project. --source and --receiver are then x,y,z or a node's path",
    )
    .option("--scene <path>", "the project's scene (default: its main scene)")
    .addOption(raysOption())
    .option("--out <path>", "the report: an .html file, or a folder for report.html", "out")
    .addOption(takes)
    .addOption(timeoutOption())
    .addOption(
      new Option("--late <engine>", "probe: the cheap tier, with its own bounds on decay and level")
        .choices(["traced", "probe"])
        .default("traced"),
    )
    .action(async (files: string[], flags: Flags) => {
      const usesDefaults = defaults && files.length === 0 && flags.project === undefined;
      await compare(
        await (usesDefaults ? open(defaults.traced, defaults.probed, flags) : open(files, [], flags)),
        flags,
      );
    });
}
