// Walks that no wave solution reaches. Their true steps are unknown, so each step counts in full.
import type { Point2, Point3 } from "../../analysis/wave/points.ts";
import { DEAD, material, SimulationFixture, TICK_SECONDS, turnedAboutY } from "../../tests/acoustics/fixture.ts";
import type { Material } from "../../ts/shared/materials.ts";
import { BANDS } from "./accuracy.ts";
import { energiesOf, settle, tickOnce } from "./engine-subject.ts";
import { overGround, rollingWood } from "./rolling-wood.ts";
import { EAR_METRES } from "./solver-families.ts";
import { along, lossesOf, stepsOf } from "./walks.ts";

interface UnsolvedWalk {
  fixture: SimulationFixture;
  source: Point3;
  /** One for each tick. */
  listeners: Point3[];
  moveThings?(tick: number): void;
}

/** These scenes have reflections that are many metres late. Their fringes would alias into a mean of fewer. */
const FREQUENCIES_PER_BAND = 512;
const OPENING_TICKS = 2 / TICK_SECONDS;

/** Where the source stands, how high it is, and the line that the listener walks. */
const WOOD_PLACES: { source: Point2; metres: number; at(value: number): Point2 }[] = [
  { source: [-30, -30], metres: 0.1, at: (x) => [x, 3] },
  { source: [25, -20], metres: 1.5, at: (z) => [-4, z] },
  { source: [-5, 35], metres: 0.5, at: (x) => [x, 3] },
  { source: [12, 14], metres: 1, at: (value) => [0.6 * value, -0.8 * value] },
];

export function woodWalk(seed: number): UnsolvedWalk {
  const place = WOOD_PLACES[(seed - 1) % WOOD_PLACES.length];
  const source = overGround(place.source, place.metres);
  const listeners = along(-12, 9, (value) => overGround(place.at(value), EAR_METRES));
  const madeOf = seed % 3 === 2 ? material(0.3, 0.2) : material(0);
  return { fixture: rollingWood(seed, [source, ...listeners], madeOf), source, listeners };
}

export interface Door {
  walls: Material;
  lossDb: number;
  /** Positive towards the listener. */
  degrees: number;
  source: Point3;
  listenerAt(tick: number): Point3;
}

/** Between two rooms. It swings open in 2 s, after everything has been at rest. */
export function doorWalk({ walls, lossDb, degrees, source, listenerAt }: Door): UnsolvedWalk {
  const fixture = new SimulationFixture();
  fixture.room([0, 0, 0], [10, 3, 8], walls);
  fixture.wallWithDoor([5, 0, 0], [5.2, 3, 8], [5, 6], 2.1, walls);
  const poseAt = (tick: number) => turnedAboutY(degrees * Math.min(tick / OPENING_TICKS, 1), [5.1, 0, 6]);
  const leaf = fixture.box([-0.02, 0, -1], [0.02, 2.1, 0], material(walls.absorption[1], 0, lossDb, 0.04), {
    movingRadiusMetres: 1.5,
    transform: poseAt(0),
  });
  const listeners = Array.from({ length: 1.2 * OPENING_TICKS }, (_, tick) => listenerAt(tick));
  return { fixture, source, listeners, moveThings: (tick) => fixture.geometry.move(leaf, poseAt(tick)) };
}

const DOOR_PLACES: Record<string, Pick<Door, "source" | "listenerAt">> = {
  "to its side": { source: [8, 1.5, 2], listenerAt: () => [2, 1.5, 2] },
  "in front of it": { source: [8, 1.2, 5.7], listenerAt: () => [2, 1.6, 5.4] },
  "walking past it": { source: [7, 1, 7], listenerAt: (tick) => [3.5, 1.6, 3.5 + 1.5 * TICK_SECONDS * tick] },
};

export const DOORS: [string, Door][] = Object.entries(DOOR_PLACES).flatMap(([place, ends]) =>
  Object.entries({ dead: DEAD, live: material(0.2, 0.2) }).flatMap(([rooms, walls]) =>
    [25, 300].flatMap((lossDb) =>
      [90, -90].map((degrees): [string, Door] => [
        `a door of ${lossDb} dB that swings by ${degrees}° between ${rooms} rooms, ${place}`,
        { walls, lossDb, degrees, ...ends },
      ]),
    ),
  ),
);

/** Per band, the greatest step of level from one tick to the next. */
export async function greatestStepsDb({ fixture, source, listeners, moveThings }: UnsolvedWalk): Promise<number[]> {
  fixture.listener = listeners[0];
  const heard = fixture.play(source);
  await settle(fixture);
  const energies = [];
  for (const [tick, listener] of listeners.entries()) {
    fixture.listener = listener;
    moveThings?.(tick);
    await tickOnce(fixture);
    energies.push(energiesOf(heard, source, listener, FREQUENCIES_PER_BAND));
  }
  const losses = lossesOf(energies);
  return BANDS.map((band) => Math.max(...stepsOf(losses, band)));
}
