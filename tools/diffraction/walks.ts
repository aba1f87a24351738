// A listener walks through a shadow at the simulation's own tick rate. Each step of level is held against the true one.
import type { Point3 } from "../../analysis/wave/points.ts";
import { TICK_SECONDS } from "../../tests/acoustics/fixture.ts";
import { IDENTITY, vector } from "../../ts/acoustics/math/vector.ts";
import type { BandValues } from "../../ts/shared/materials.ts";
import { BANDS, meanLossDb, showBands, showPoint } from "./accuracy.ts";
import { energiesOf, fixtureWith, settle, solidOf, tickOnce } from "./engine-subject.ts";
import { cylinder, halfPlane, sphere, strip } from "./exact-families.ts";
import { FAR_METRES, type Field } from "./scene.ts";
import { cylinderTriangles, type Shape, sphereTriangles } from "./shapes.ts";
import {
  barrier,
  EAR_METRES,
  hill,
  type Rectangle,
  slit,
  stairs,
  standingOn,
  terrainField,
  uprightBox,
} from "./solver-families.ts";

export interface Walk extends Field {
  /** One for each tick. */
  listeners: Point3[];
  /** It slides, and has a place for each tick. */
  door?: { shape: Shape; places: Point3[] };
}

export interface Moment {
  listener: Point3;
  trueLossDb: number[];
  lossDb: number[];
  /** Per band, by how much the step into this tick is greater than the true one. */
  excessDb: number[];
}

const METRES_PER_TICK = 1.5 * TICK_SECONDS;
/** A greater loss counts as this one, or the first sound through a closed door would be an endless step. */
export const DEEPEST_LOSS_DB = 40;
/** The true step is the greatest within this many ticks either way, since a fringe need not be in its exact place. */
const NEARBY_TICKS = 2;

/** Each tick's position, from one value of a coordinate to another. */
export const along = (from: number, to: number, place: (value: number) => Point3) =>
  Array.from({ length: Math.round(Math.abs(to - from) / METRES_PER_TICK) + 1 }, (_, tick) =>
    place(from + Math.sign(to - from) * tick * METRES_PER_TICK),
  );

/** From light to light, 3 m behind the origin. */
const behind = (field: Field, reachMetres: number): Walk => ({
  ...field,
  listeners: along(-reachMetres, reachMetres, (z) => [3, 0, z]),
});

const asMesh = (field: Field, triangles: number[]): Field => ({ ...field, shapes: [{ kind: "mesh", triangles }] });

/** A sliding door opens steadily in 2 s, while the listener passes it. */
function doorWalk(): Walk {
  const [width, wall, leaf, openingTicks, firstTick] = [0.9, 0.12, 0.05, 2 / TICK_SECONDS, 5];
  const source: Point3 = [-2, 0, -0.3];
  const openTicks = (tick: number) => Math.min(Math.max(tick - firstTick, 0), openingTicks);
  const gapOf = (ticks: number) => (width * ticks) / openingTicks;
  const leafFrom = (gap: number): Rectangle => [-leaf / 2, gap - width / 2, leaf / 2, width / 2];
  // The solver takes one gap a run. Between these, the energy is interpolated as a power of the gap.
  const solvedTicks = [1, 2, 4, 7, 11, 16, 22, 30, openingTicks];
  const trueEnergies = (listeners: Point3[]) => {
    const solved = solvedTicks.map((ticks) =>
      slit(width, wall, source, ticks < openingTicks ? [leafFrom(gapOf(ticks))] : []).trueEnergies(listeners),
    );
    return listeners.map((_, tick): BandValues => {
      const ticks = openTicks(tick);
      if (ticks === 0) return [0, 0, 0];
      const wider = Math.max(
        1,
        solvedTicks.findIndex((solvedAt) => solvedAt >= ticks),
      );
      const share = Math.log(ticks / solvedTicks[wider - 1]) / Math.log(solvedTicks[wider] / solvedTicks[wider - 1]);
      const [low, mid, high] = BANDS.map(
        (band) => solved[wider - 1][tick][band] ** (1 - share) * solved[wider][tick][band] ** share,
      );
      return [low, mid, high];
    });
  };
  const listeners = along(-1.5, 2.1, (z) => [1.5, 0, z]);
  const places = listeners.map((_, tick): Point3 => [0, 0, gapOf(openTicks(tick))]);
  return { ...slit(width, wall, source), trueEnergies, listeners, door: { shape: uprightBox(leafFrom(0)), places } };
}

const SOURCE: Point3 = [-5, 0, 0.2];
const MESH_SIDES = 32;

export const WALKS: Record<string, () => Walk> = {
  "round a half-plane": () => ({ ...halfPlane(SOURCE), listeners: along(2, -3, (y) => [3, y, 0]) }),
  "behind a strip": () => behind(strip(0.75, SOURCE), 3),
  "behind a pillar": () => behind(cylinder(0.25, SOURCE), 2),
  "behind a mesh pillar": () =>
    behind(asMesh(cylinder(0.25, SOURCE), cylinderTriangles(0.25, 2 * FAR_METRES, MESH_SIDES)), 2),
  "behind a boulder": () => behind(sphere(1.2, SOURCE), 3.5),
  "behind a mesh boulder": () => behind(asMesh(sphere(1.2, SOURCE), sphereTriangles(1.2, MESH_SIDES)), 3.5),
  "past a slit": () => behind(slit(0.3, 0.2, [-2, 0, 0]), 2),
  "away from a kerb": () => ({
    ...terrainField(barrier(0.3, 0.2), [-1, 0.1, 0]),
    listeners: along(2, 10, (x) => [x, EAR_METRES, 0]),
  }),
  "away from a barrier": () => ({
    ...terrainField(barrier(1.2, 0.2), [-2, 0.8, 0]),
    listeners: along(0.8, 6, (x) => [x, EAR_METRES, 0]),
  }),
  "over a hill": () => {
    const terrain = hill(2.5, 18);
    return {
      ...terrainField(terrain, standingOn(terrain, -8, 1)),
      listeners: along(-1, 10, (x) => standingOn(terrain, x, EAR_METRES)),
    };
  },
  "down stairs": () => {
    const [count, rise, going] = [16, 0.18, 0.28];
    const terrain = stairs(count, rise, going);
    // A head comes down as if on a ramp.
    const headAt = (x: number): Point3 => [x, EAR_METRES + rise * Math.min(Math.max(count - x / going, 0), count), 0];
    return { ...terrainField(terrain, standingOn(terrain, -3, 0.5)), listeners: along(0, 6.5, headAt) };
  },
  "past an opening door": doorWalk,
};

export const lossesOf = (energies: BandValues[]) => energies.map((energy) => meanLossDb([energy]));

export function stepsOf(losses: number[][], band: number): number[] {
  const levels = losses.map((lossDb) => Math.min(lossDb[band], DEEPEST_LOSS_DB));
  return levels.map((level, tick) => Math.abs(level - levels[Math.max(tick - 1, 0)]));
}

/** By how much each tick's step is greater than the true one. */
export function excessStepsDb(losses: number[][], trueLosses: number[][], band: number): number[] {
  const trueSteps = stepsOf(trueLosses, band);
  return stepsOf(losses, band).map(
    (step, tick) => step - Math.max(...trueSteps.slice(Math.max(tick - NEARBY_TICKS, 0), tick + NEARBY_TICKS + 1)),
  );
}

export async function measureWalk(name: string): Promise<Moment[]> {
  const { shapes, source, listeners, trueEnergies, door } = WALKS[name]();
  const fixture = fixtureWith(shapes);
  const leaf = door && fixture.add({ solids: [solidOf(door.shape)], movingRadiusMetres: FAR_METRES });
  fixture.listener = listeners[0];
  const heard = fixture.play(source);
  await settle(fixture);
  const energies: BandValues[] = [];
  for (const [tick, listener] of listeners.entries()) {
    fixture.listener = listener;
    if (door && leaf !== undefined) fixture.geometry.move(leaf, { ...IDENTITY, origin: vector(...door.places[tick]) });
    await tickOnce(fixture);
    energies.push(energiesOf(heard, source, listener));
  }
  const losses = lossesOf(energies);
  const trueLosses = lossesOf(trueEnergies(listeners));
  const excess = BANDS.map((band) => excessStepsDb(losses, trueLosses, band));
  return listeners.map((listener, tick) => ({
    listener,
    trueLossDb: trueLosses[tick],
    lossDb: losses[tick],
    excessDb: BANDS.map((band) => excess[band][tick]),
  }));
}

export const showMoment = ({ listener, trueLossDb, lossDb, excessDb }: Moment) =>
  `true ${showBands(trueLossDb)}  measured ${showBands(lossDb)}  excess step ${showBands(excessDb)}  at ${showPoint(listener)}`;
