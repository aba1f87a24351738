import { shapeOf } from "../reference/stage.ts";
import { Surfaces } from "../reference/surfaces.ts";
import { spreadDirections } from "../reference/walk.ts";
import { distanceMetres, type Point, type Scenario } from "../scenario/scenario.ts";
import { seededRandom } from "../signal/random.ts";

/** One response is a noisy sample, so a bound holds for the mean of at least this many. */
export const MIN_PAIRS = 8;
const MAX_SHIFT_METRES = 0.5;

/** Where a scenario has too few pairs, adds shifted copies of its receivers, well clear of surfaces and sources. */
export function withEnoughPairs(scenario: Scenario): Scenario {
  const copies = Math.ceil(MIN_PAIRS / (scenario.sources.length * scenario.receivers.length)) - 1;
  if (copies === 0) return scenario;
  const surfaces = new Surfaces(shapeOf(scenario));
  const receivers = scenario.receivers.flatMap((receiver) => {
    const metres = Math.min(
      MAX_SHIFT_METRES,
      surfaces.clearanceMetres(surfaces.local(receiver.position)) / 2,
      ...scenario.sources.map((source) => distanceMetres({ source, receiver }) / 4),
    );
    const shifted = spreadDirections(copies, seededRandom(0)).map((direction, i) => ({
      name: `${receiver.name}+${i + 1}`,
      position: receiver.position.map((value, axis) => value + metres * direction.getComponent(axis)) as Point,
    }));
    return [receiver, ...shifted];
  });
  return { ...scenario, receivers };
}
