import type { CheckEntry } from "../../scenario/check-schema.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { tryAmbience } from "./ambience.ts";
import { tryArrival } from "./arrival.ts";
import { tryArtefacts } from "./artefacts.ts";
import { tryBoxes } from "./boxes.ts";
import type { Evidence, TrialOptions } from "./check-result.ts";
import { tryDig } from "./dig.ts";
import { tryDirect } from "./direct.ts";
import { tryFirefight } from "./firefight/crowd.ts";
import { tryMix } from "./firefight/mix.ts";
import { tryVersions } from "./firefight/versions.ts";
import { tryIsolation } from "./isolation.ts";
import { tryLeak } from "./leak.ts";
import { tryMeasured } from "./measured.ts";
import { tryPitch } from "./pitch.ts";
import { trySteps } from "./steps.ts";
import { tryTailDirection } from "./tail-direction.ts";
import { tryWalk } from "./walk.ts";

/** One of a scenario's checks, carried out. */
export interface Trial extends Evidence {
  scenario: Scenario;
  type: CheckEntry["type"];
  passed: boolean;
}

function evidenceOf(scenario: Scenario, check: CheckEntry, options: TrialOptions): Promise<Evidence> {
  switch (check.type) {
    case "direct":
      return tryDirect(scenario, check, options);
    case "steps":
      return trySteps(scenario, check, options);
    case "leak":
      return tryLeak(scenario, check, options);
    case "arrival":
      return tryArrival(scenario, check, options);
    case "tail_direction":
      return tryTailDirection(scenario, check, options);
    case "walk":
      return tryWalk(scenario, check, options);
    case "pitch":
      return tryPitch(scenario, check, options);
    case "artefacts":
      return tryArtefacts(scenario, check, options);
    case "isolation":
      return tryIsolation(scenario, check, options);
    case "ambience":
      return tryAmbience(scenario, check, options);
    case "boxes":
      return tryBoxes(scenario, check, options);
    case "dig":
      return tryDig(scenario, check, options);
    case "firefight":
      return tryFirefight(scenario, check, options);
    case "versions":
      return tryVersions(scenario, check, options);
    case "measured":
      return tryMeasured(scenario, check, options);
    case "mix":
      return tryMix(scenario, check, options);
  }
}

/** The addon must be built. */
export async function runTrial(scenario: Scenario, check: CheckEntry, options: TrialOptions = {}): Promise<Trial> {
  const evidence = await evidenceOf(scenario, check, options);
  return { ...evidence, scenario, type: check.type, passed: evidence.findings.every(({ missed }) => !missed) };
}
