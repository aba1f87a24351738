// Adds shifted receivers to a scenario, so that its figures are means over enough source-receiver pairs.
import { spreadDirections } from "../reference/ray-walk.ts";
import { Surfaces } from "../reference/surfaces.ts";
import { traceGeometryOf } from "../reference/trace-input.ts";
import { distanceMetres, type NamedPoint, type Point, type Scenario } from "../scenario/scenario.ts";
import { seededRandom } from "../signal/random.ts";

/**
 * One response is a noisy sample, so a bound holds for the mean of at least this many. More pairs are steadier, and
 * take longer to capture.
 */
export const MIN_PAIRS = 8;
/** Chosen by hand: a larger shift gives more independent responses, and strays from the place under test. */
const MAX_SHIFT_METRES = 0.5;

/** How far a receiver can be shifted and stay well clear of surfaces and sources. */
export function shiftRoomMetres(scenario: Scenario, receiver: NamedPoint): number {
  const surfaces = new Surfaces(traceGeometryOf(scenario));
  return Math.min(
    MAX_SHIFT_METRES,
    surfaces.clearanceMetres(surfaces.local(receiver.position)) / 2,
    ...scenario.sources.map((source) => distanceMetres({ source, receiver }) / 4),
  );
}

/** The first is no shift. */
export function shiftsWithin(metres: number, count: number): Point[] {
  const spread = spreadDirections(count - 1, seededRandom(0));
  return [[0, 0, 0], ...spread.map((direction) => direction.multiplyScalar(metres).toArray())];
}

export function shifted(receiver: NamedPoint, shifts: Point[]): NamedPoint[] {
  return shifts.map((shift, i) => {
    const position = receiver.position.map((value, axis) => value + shift[axis]) as Point;
    return i === 0 ? receiver : { name: `${receiver.name}+${i}`, position };
  });
}

/** Where a still scenario has too few pairs, adds shifted copies of its receivers. */
export function withEnoughPairs(scenario: Scenario, pairCount = MIN_PAIRS): Scenario {
  const count = Math.ceil(pairCount / (scenario.sources.length * scenario.receivers.length));
  if (count === 1) return scenario;
  const receivers = scenario.receivers.flatMap((receiver) =>
    shifted(receiver, shiftsWithin(shiftRoomMetres(scenario, receiver), count)),
  );
  return { ...scenario, receivers };
}
