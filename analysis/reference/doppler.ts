// The Doppler effect in still air, from the time at which the sound that is heard now left its source.
import { distanceMetres, type Pair, type Scenario } from "../scenario/scenario.ts";
import { positionAt } from "../scenario/timeline.ts";

/** With the next, it ends the iteration. Both are chosen by hand: tighter limits are more exact, and take longer. */
const MAX_ROUNDS = 200;
const SETTLED_SECONDS = 1e-12;

/** Solved by fixed-point iteration, so the source must be slower than sound. Its slope is the pitch ratio. */
export function emissionSeconds(scenario: Scenario, pair: Pair, heardSeconds: number): number {
  const receiver = { ...pair.receiver, position: positionAt(scenario, pair.receiver, heardSeconds) };
  let seconds = heardSeconds;
  for (let round = 0, before = Infinity; round < MAX_ROUNDS && Math.abs(seconds - before) > SETTLED_SECONDS; round++) {
    before = seconds;
    const source = { ...pair.source, position: positionAt(scenario, pair.source, seconds) };
    seconds = heardSeconds - distanceMetres({ source, receiver }) / scenario.air.speedMetresPerSecond;
  }
  return seconds;
}
