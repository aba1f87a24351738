import { extname, join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { type Comparison, compareScenario, TAKES, type TakeName } from "../compare/compare.ts";
import { reportHtml } from "../report/html.ts";
import { comparisonJson } from "../report/json.ts";
import { verdict } from "../report/summary.ts";
import { comparisonText } from "../report/text.ts";
import { loadScenario } from "../scenario/load.ts";
import { selectSpots } from "../scenario/scenario.ts";
import { checkWritable, writeOutput } from "../write-output.ts";
import { printJson, type ScenarioFlags, timeoutOption, withScenarioFlags } from "./options.ts";
import { prepareTakes } from "./prepare.ts";

interface Flags extends ScenarioFlags {
  takes: TakeName[];
  timeout?: number;
}

function parseTakes(text: string): TakeName[] {
  const names = text.split(",").map((name) => name.trim());
  const takes = TAKES.filter((take) => names.includes(take));
  if (takes.length !== new Set(names).size) throw new InvalidArgumentError(`Choose from ${TAKES.join(", ")}.`);
  return takes;
}

async function compare(files: string[], flags: Flags): Promise<void> {
  const scenarios = files.map((file) => selectSpots(loadScenario(file), flags));
  const report = /^\.html?$/i.test(extname(flags.out)) ? flags.out : join(flags.out, "report.html");
  checkWritable(report);
  await prepareTakes(flags.takes);
  const comparisons: Comparison[] = [];
  for (const scenario of scenarios) {
    const options = { takes: flags.takes, rateHz: flags.rate, timeoutSeconds: flags.timeout };
    const comparison = await compareScenario(scenario, options);
    comparisons.push(comparison);
    if (!flags.json) console.log(comparisonText(comparison));
  }
  writeOutput(report, reportHtml(comparisons));
  const passed = comparisons.every((comparison) => comparison.passed);
  if (flags.json) printJson({ passed, report, scenarios: comparisons.map(comparisonJson) });
  else console.log(`${verdict(comparisons)}\nReport: ${report}`);
  if (!passed) process.exitCode = 1;
}

/** With `defaultFiles` the scenarios may be left out. */
export function compareCommand(defaultFiles?: string[]): Command {
  const takes = new Option("--takes <list>", "what to capture, with commas between").argParser(parseTakes);
  return withScenarioFlags(new Command("compare"), "all")
    .description("capture scenarios in Godot, trace their reference, print both and write an HTML report")
    .argument(defaultFiles ? "[scenario...]" : "<scenario...>", "scenario files", defaultFiles)
    .option("--out <path>", "the report: an .html file, or a folder for report.html", "out")
    .addOption(takes.default(TAKES, TAKES.join(",")))
    .addOption(timeoutOption())
    .action(compare);
}
