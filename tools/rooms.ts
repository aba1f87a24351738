// `npm run rooms`: the reference and Earshot against two measured rooms.

import { closingText, scenarioResultText } from "../analysis/report/text.ts";
import { MEASURED_ROOMS, measuredRoom } from "../analysis/scenario/measured-rooms.ts";
import { type ScenarioResult, validateScenario } from "../analysis/validation/validate-scenario.ts";
import { buildAddon } from "../support/build/cmake.ts";

const scenarios = MEASURED_ROOMS.map(measuredRoom);
await buildAddon();
const results: ScenarioResult[] = [];
for (const scenario of scenarios) {
  results.push(await validateScenario(scenario));
  console.log(scenarioResultText(results[results.length - 1]));
}
console.log(closingText(results));
process.exitCode = Number(!results.every(({ passed }) => passed));
