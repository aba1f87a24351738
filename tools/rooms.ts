// `npm run rooms`: the reference and Earshot against two measured rooms.

import { closingText, outcomeText } from "../analysis/report/text.ts";
import { MEASURED_ROOMS, measuredRoom } from "../analysis/scenario/measured-rooms.ts";
import { examine, type Outcome } from "../analysis/validation/validate-scenario.ts";
import { buildAddon } from "./build/addon.ts";

const scenarios = MEASURED_ROOMS.map(measuredRoom);
await buildAddon();
const outcomes: Outcome[] = [];
for (const scenario of scenarios) {
  outcomes.push(await examine(scenario));
  console.log(outcomeText(outcomes[outcomes.length - 1]));
}
console.log(closingText(outcomes));
process.exitCode = Number(!outcomes.every(({ passed }) => passed));
