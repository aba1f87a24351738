// The check `leak`: how much sound gets out of a sealed space.
import { freeFieldRun, shotRun } from "../../capture/capture.ts";
import { recordRuns } from "../../capture/record.ts";
import { estimateDecaySeconds } from "../../reference/decay-estimate.ts";
import type { CheckOf } from "../../scenario/check-schema.ts";
import { pairName, pairsOf, type Scenario } from "../../scenario/scenario.ts";
import { frozenAt } from "../../scenario/timeline.ts";
import { frameEnergy } from "../../signal/audio.ts";
import { dbToEnergy, energyToDb, sum } from "../../signal/series.ts";
import { atMost, type CheckOptions, type CheckOutput } from "./check-result.ts";

/** The shot is turned up until a leak this far over the bound is as loud as other captures. */
const HEADROOM_DB = 30;

export async function checkLeak(given: Scenario, check: CheckOf<"leak">, options: CheckOptions): Promise<CheckOutput> {
  const scenario = frozenAt(given);
  const pairs = pairsOf(scenario);
  const shot = {
    decaySeconds: estimateDecaySeconds(scenario),
    expectedShare: dbToEnergy(check.under_db + HEADROOM_DB),
  };
  const runs = [
    ...pairs.map((pair) => freeFieldRun(scenario, pair)),
    ...pairs.map((pair) => shotRun(scenario, pair, shot)),
  ];
  const { heard } = await recordRuns(scenario, runs, options);
  const energies = heard.map(([{ channels }]) => sum(frameEnergy(channels)));
  return {
    method: "All that is heard, against the same shot with no level. A dash is a recording of nothing but zeros.",
    findings: pairs.map((pair, i) =>
      atMost(pairName(pair), "dB", energyToDb(energies[pairs.length + i] / energies[i]), check.under_db),
    ),
  };
}
