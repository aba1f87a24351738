// Two rooms of the Benchmark for Room Acoustical Simulation, with the bounds that they are held to.
import { join } from "node:path";
import { dataDir } from "../../support/paths.ts";
import { measuredCheck } from "./check-schema.ts";
import { loadScenario } from "./load.ts";
import type { Scenario } from "./scenario.ts";

const BOUNDS = {
  seminar: {
    within: { T30_s: 10, EDT_s: 10, C80_dB: 1 },
    capture_within: { T30_s: 12, EDT_s: 12 },
    each_band: { within: { T30_s: 10, EDT_s: 15, C80_dB: 1.5 } },
  },
  coupled: { within: { T30_s: 15 }, each_pair: true, double_slope: ["LS2 MP3"] },
};

export const MEASURED_ROOMS = ["seminar", "coupled"] as const;

export function measuredRoom(name: (typeof MEASURED_ROOMS)[number]): Scenario {
  const checks = [measuredCheck.parse({ type: "measured", ...BOUNDS[name] })];
  return { ...loadScenario(join(dataDir, "rooms", name, "room.json")), name, comparesResponses: false, checks };
}
