import { extname, join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { examine, type Outcome } from "../compare/examine.ts";
import { reportHtml } from "../report/html.ts";
import { comparisonJson, trialJson } from "../report/json.ts";
import { closingText, outcomeText } from "../report/text.ts";
import { loadScenario } from "../scenario/load.ts";
import { withProbe } from "../scenario/probe.ts";
import { selectSpots, TAKES, type TakeName } from "../scenario/scenario.ts";
import { checkWritable, writeOutput } from "../write-output.ts";
import { printJson, type ScenarioFlags, timeoutOption, withScenarioFlags } from "./options.ts";
import { prepareTakes } from "./prepare.ts";

interface Flags extends ScenarioFlags {
  takes?: TakeName[];
  timeout?: number;
  late: "traced" | "probe";
}

function parseTakes(text: string): TakeName[] {
  const names = text.split(",").map((name) => name.trim());
  const takes = TAKES.filter((take) => names.includes(take));
  if (takes.length !== new Set(names).size) throw new InvalidArgumentError(`Choose from ${TAKES.join(", ")}.`);
  return takes;
}

/** `probed` are compared with the probe, whatever the flags say. */
async function compare(files: string[], probed: string[], flags: Flags): Promise<void> {
  const load = (file: string) => selectSpots(loadScenario(file), flags);
  const [traced, cheap] = flags.late === "probe" ? [[], probed.length > 0 ? probed : files] : [files, probed];
  const scenarios = [...traced.map(load), ...cheap.map(load).map(withProbe)];
  const report = /^\.html?$/i.test(extname(flags.out)) ? flags.out : join(flags.out, "report.html");
  checkWritable(report);
  await prepareTakes(flags.takes ?? scenarios.flatMap(({ takes }) => takes));
  const outcomes: Outcome[] = [];
  for (const scenario of scenarios) {
    const options = { takes: flags.takes, rateHz: flags.rate, timeoutSeconds: flags.timeout };
    const outcome = await examine(scenario, options);
    outcomes.push(outcome);
    if (!flags.json) console.log(outcomeText(outcome));
  }
  writeOutput(report, reportHtml(outcomes));
  const passed = outcomes.every((outcome) => outcome.passed);
  const compared = outcomes.flatMap(({ comparisons }) => comparisons.map(comparisonJson));
  const checks = outcomes.flatMap(({ trials }) => trials.map(trialJson));
  if (flags.json) printJson({ passed, report, scenarios: compared, checks });
  else console.log(`${closingText(outcomes)}\nReport: ${report}`);
  if (!passed) process.exitCode = 1;
}

/** With `usual` files the scenarios may be left out. */
export function compareCommand(usual?: { traced: string[]; probed: string[] }): Command {
  const takes = new Option(
    "--takes <list>",
    `what to capture, of ${TAKES.join(",")} (default: as each file says)`,
  ).argParser(parseTakes);
  return withScenarioFlags(new Command("compare"), "all")
    .description("capture scenarios in Godot, trace their reference, print both and write an HTML report")
    .argument(
      usual ? "[scenario...]" : "<scenario...>",
      usual ? "scenario files (default: the test range)" : "scenario files",
    )
    .option("--out <path>", "the report: an .html file, or a folder for report.html", "out")
    .addOption(takes)
    .addOption(timeoutOption())
    .addOption(
      new Option("--late <engine>", "probe: the cheap tier, with its own bounds on decay and level")
        .choices(["traced", "probe"])
        .default("traced"),
    )
    .action((files: string[], flags: Flags) =>
      usual && files.length === 0 ? compare(usual.traced, usual.probed, flags) : compare(files, [], flags),
    );
}
