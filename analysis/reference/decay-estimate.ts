import type { Scenario } from "../scenario/scenario.ts";
import { seededRandom } from "../signal/random.ts";
import { Walker } from "./ray-walk.ts";
import { Surfaces } from "./surfaces.ts";
import { mediaOf, shapeOf } from "./trace-input.ts";

const ROUNDS = 4;
const RAYS_PER_ROUND = 64;
const GONE = 1e-6;

/** Roughly how long the sound of any source, in any band, takes to fall by 60 dB or to leave. */
export function ringSeconds(scenario: Scenario): number {
  const surfaces = new Surfaces(shapeOf(scenario));
  let longest = 0;
  for (const medium of mediaOf(scenario)) {
    for (const { position } of scenario.sources) {
      const walker = new Walker(surfaces, medium, seededRandom(0));
      for (let round = 1; round <= ROUNDS; round++) {
        walker.emit(surfaces.local(position), RAYS_PER_ROUND);
        walker.usualEnergy = walker.carried().map((energy) => energy / (round * RAYS_PER_ROUND));
      }
      const reachMetres = walker.usualEnergy.findLastIndex((energy) => energy > GONE) + 1;
      longest = Math.max(longest, reachMetres / medium.speedMetresPerSecond);
    }
  }
  return longest;
}
