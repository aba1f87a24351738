// Runs one of a scenario's checks, by its type.
import type { CheckEntry } from "../../scenario/check-schema.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { checkAmbience } from "./ambience.ts";
import { checkArrival } from "./arrival.ts";
import { checkArtefacts } from "./artefacts.ts";
import { checkBoxes } from "./boxes.ts";
import type { CheckOptions, CheckOutput } from "./check-result.ts";
import { checkDig } from "./dig.ts";
import { checkDirect } from "./direct.ts";
import { checkFirefight } from "./firefight/crowd.ts";
import { checkMix } from "./firefight/mix.ts";
import { checkVersions } from "./firefight/versions.ts";
import { checkIsolation } from "./isolation.ts";
import { checkLeak } from "./leak.ts";
import { checkMeasured } from "./measured.ts";
import { checkPitch } from "./pitch.ts";
import { checkRealTime } from "./real-time.ts";
import { checkSteps } from "./steps.ts";
import { checkTailDirection } from "./tail-direction.ts";
import { checkWalk } from "./walk.ts";

/** One of a scenario's checks, carried out. */
export interface CheckResult extends CheckOutput {
  scenario: Scenario;
  type: CheckEntry["type"];
  passed: boolean;
}

function outputOf(scenario: Scenario, check: CheckEntry, options: CheckOptions): Promise<CheckOutput> {
  switch (check.type) {
    case "direct":
      return checkDirect(scenario, check, options);
    case "steps":
      return checkSteps(scenario, check, options);
    case "leak":
      return checkLeak(scenario, check, options);
    case "arrival":
      return checkArrival(scenario, check, options);
    case "tail_direction":
      return checkTailDirection(scenario, check, options);
    case "walk":
      return checkWalk(scenario, check, options);
    case "real_time":
      return checkRealTime(scenario, check, options);
    case "pitch":
      return checkPitch(scenario, check, options);
    case "artefacts":
      return checkArtefacts(scenario, check, options);
    case "isolation":
      return checkIsolation(scenario, check, options);
    case "ambience":
      return checkAmbience(scenario, check, options);
    case "boxes":
      return checkBoxes(scenario, check, options);
    case "dig":
      return checkDig(scenario, check, options);
    case "firefight":
      return checkFirefight(scenario, check, options);
    case "versions":
      return checkVersions(scenario, check, options);
    case "measured":
      return checkMeasured(scenario, check, options);
    case "mix":
      return checkMix(scenario, check, options);
  }
}

/** The addon must be built. */
export async function runCheck(
  scenario: Scenario,
  check: CheckEntry,
  options: CheckOptions = {},
): Promise<CheckResult> {
  const output = await outputOf(scenario, check, options);
  return { ...output, scenario, type: check.type, passed: output.findings.every(({ missed }) => !missed) };
}
