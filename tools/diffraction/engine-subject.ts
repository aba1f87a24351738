// The simulation under Node at its default quality, seen only through its tap table.
import { setImmediate } from "node:timers/promises";
import { metresBetween, type Point3 } from "../../analysis/wave/points.ts";
import {
  boxSolid,
  type HeardSource,
  kernels,
  material,
  primitives,
  SimulationFixture,
} from "../../tests/acoustics/fixture.ts";
import type { Solid } from "../../ts/acoustics/geometry/body.ts";
import type { FittedShape } from "../../ts/acoustics/geometry/shapes.ts";
import { IDENTITY, scaling, vector } from "../../ts/acoustics/math/vector.ts";
import type { Shape } from "./shapes.ts";
import { coherentEnergies, type Subject } from "./subject.ts";

const RIGID = material(0);
/** A listener who stands still is measured when the simulation rests, or after this many ticks: one second. */
const SETTLING_TICKS = 20;

function fitted(shape: Exclude<Shape, { kind: "box" }>): FittedShape {
  switch (shape.kind) {
    case "cylinder":
      return primitives.cylinder(shape.radius, shape.height);
    case "sphere":
      return primitives.sphere(shape.radius);
    case "mesh":
      return { shape: kernels.makeTriangleShape(Float32Array.from(shape.triangles)), fit: IDENTITY };
    case "hull":
      return { shape: kernels.makeHullShape(Float32Array.from(shape.triangles)), fit: IDENTITY };
    case "heightMap":
      return {
        shape: kernels.makeHeightShape(Float32Array.from(shape.heights), shape.width),
        fit: scaling(vector(shape.cellMetres, 1, shape.cellMetres)),
      };
  }
}

export function solidOf(shape: Shape): Solid {
  if (shape.kind === "box") return boxSolid(shape.low, shape.high, RIGID);
  const made = fitted(shape);
  return { shape: made.shape, transform: made.fit, material: RIGID };
}

export function fixtureWith(shapes: Shape[]): SimulationFixture {
  const fixture = new SimulationFixture();
  for (const shape of shapes) fixture.add({ solids: [solidOf(shape)] });
  return fixture;
}

/** Returns how many sources it solved. Node frees a tick's native ray caches only between turns of its event loop. */
export async function tickOnce(fixture: SimulationFixture): Promise<number> {
  await setImmediate();
  return fixture.tick();
}

export async function settle(fixture: SimulationFixture): Promise<void> {
  for (let ticks = 0; ticks < SETTLING_TICKS; ticks++) if ((await tickOnce(fixture)) === 0) return;
}

export function energiesOf({ taps }: HeardSource, source: Point3, listener: Point3, frequenciesPerBand?: number) {
  const paths = taps.map(({ delay, gain }) => ({ delaySeconds: delay, gain }));
  return coherentEnergies(paths, metresBetween(source, listener), frequenciesPerBand);
}

export const engineSubject: Subject = {
  async hear(shapes, source, listeners) {
    const fixture = fixtureWith(shapes);
    const energies = [];
    for (const listener of listeners) {
      fixture.listener = listener;
      fixture.frontEnd.cutListener();
      const heard = fixture.play(source);
      await settle(fixture);
      energies.push(energiesOf(heard, source, listener));
      fixture.frontEnd.end(heard.id);
    }
    return energies;
  },
};
