// A scenario set to the probe tier, with that tier's wider bounds.
import { SETTINGS } from "../../ts/shared/settings-table.ts";
import type { Scenario } from "./scenario.ts";

const DECAY_PERCENT = 15;
const LEVEL_DB = { rms: 1.3, worst: 3.7 };

/** Of its checks only the walks are kept: the others need what the probe tier lacks, such as diffraction. */
export function withProbe(scenario: Scenario): Scenario {
  const { name, tolerances, settings, checks } = scenario;
  const { rms, worst } = LEVEL_DB;
  return {
    ...scenario,
    name: `${name} (probe)`,
    settings: [...settings, { atSeconds: 0, values: { [SETTINGS.late.path]: "probe" } }],
    takes: ["omni"],
    tolerances: {
      lateDecayPercent: [null, tolerances.lateDecayPercent[1] && DECAY_PERCENT, null],
      reflectedDb: [2 * rms, rms, rms],
      headphonesReflectedDb: [null, null, null],
    },
    checks: checks.flatMap((check) => (check.type === "walk" ? { ...check, rms_db: rms, worst_db: worst } : [])),
  };
}
