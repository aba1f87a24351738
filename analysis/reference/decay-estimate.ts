// A quick estimate of a scenario's decay time, which sets the length of its captures.
import type { Scenario } from "../scenario/scenario.ts";
import { seededRandom } from "../signal/random.ts";
import { RayTracer } from "./ray-walk.ts";
import { Surfaces } from "./surfaces.ts";
import { mediaOf, traceGeometryOf } from "./trace-input.ts";

/** Few rounds of few rays, chosen by hand: a capture has time to spare, so a rough estimate will do. */
const ROUNDS = 4;
const RAYS_PER_ROUND = 64;
/** 60 dB down. */
const DECAYED_ENERGY = 1e-6;

/** Roughly how long the sound of any source, in any band, takes to fall by 60 dB or to leave. */
export function estimateDecaySeconds(scenario: Scenario): number {
  const surfaces = new Surfaces(traceGeometryOf(scenario));
  let longest = 0;
  for (const medium of mediaOf(scenario)) {
    for (const { position } of scenario.sources) {
      const tracer = new RayTracer(surfaces, medium, seededRandom(0));
      for (let round = 1; round <= ROUNDS; round++) {
        tracer.emit(surfaces.local(position), RAYS_PER_ROUND);
        tracer.meanEnergy = tracer.carried().map((energy) => energy / (round * RAYS_PER_ROUND));
      }
      const reachMetres = tracer.meanEnergy.findLastIndex((energy) => energy > DECAYED_ENERGY) + 1;
      longest = Math.max(longest, reachMetres / medium.speedMetresPerSecond);
    }
  }
  return longest;
}
