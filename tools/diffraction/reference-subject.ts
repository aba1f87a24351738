// The reference tracer: its solved paths, summed with their delays, and the energy of its reflected rays.
import { traceBatch } from "../../analysis/reference/batch.ts";
import { DirectSound } from "../../analysis/reference/direct.ts";
import { Surfaces } from "../../analysis/reference/surfaces.ts";
import { mediaOf, traceGeometryOf } from "../../analysis/reference/trace-input.ts";
import { defineScenario } from "../../analysis/scenario/load.ts";
import type { Piece, Scenario } from "../../analysis/scenario/scenario.ts";
import { sum } from "../../analysis/signal/series.ts";
import { metresBetween } from "../../analysis/wave/points.ts";
import { type Shape, trianglesOf } from "./shapes.ts";
import { coherentEnergies, type Subject } from "./subject.ts";

/** Enough for the ground's reflection to within about 0.5 dB at 40 m. */
const RAYS = 200_000;

function scenarioOf(shapes: Shape[]): Scenario {
  const template = defineScenario({
    geometry: [{ type: "box", min: [0, 0, 0], size: [1, 1, 1], material: "rigid" }],
    materials: { rigid: { absorption: 0, scattering: 0, transmission_loss_db: 200 } },
    sources: { source: [2, 0, 0] },
    receivers: { receiver: [3, 0, 0] },
  });
  const [{ material }] = template.pieces;
  const pieces = shapes.map((shape): Piece => {
    if (shape.kind === "box") return { kind: "box", min: shape.low, max: shape.high, material };
    const isSheet = shape.kind === "mesh" || shape.kind === "heightMap";
    return { kind: "mesh", corners: trianglesOf(shape), fill: isSheet ? undefined : "convex", material };
  });
  return { ...template, pieces };
}

export const referenceSubject: Subject = {
  async hear(shapes, source, listeners) {
    const scenario = scenarioOf(shapes);
    const geometry = traceGeometryOf(scenario);
    const media = mediaOf(scenario).map((medium) => ({ ...medium, airPerMetre: 0 }));
    const direct = new DirectSound(new Surfaces(geometry), media);
    const solved = listeners.map((position) =>
      direct.solve({ source: { name: "", position: source }, receiver: { name: "", position } }),
    );
    const { heard } = traceBatch({
      geometry,
      media,
      source,
      receivers: listeners,
      solvedSeconds: solved.map(({ arrivals }) => arrivals.map(({ seconds }) => seconds)),
      seeds: [0],
      rayCount: RAYS,
      wallProbabilities: new Float64Array(shapes.length),
    });
    return listeners.map((position, i) => {
      const metres = metresBetween(source, position);
      const { arrivals, ground } = solved[i];
      const pulses = ground ? [...arrivals, ground] : arrivals;
      const paths = pulses.map(({ seconds, amplitude }) => ({ delaySeconds: seconds, gain: amplitude }));
      // The rays carry the energy of the ground's reflection.
      const rest = (band: number) => Math.max(0, sum(heard[band][i].echogram) / RAYS - (ground?.energy[band] ?? 0));
      const [low, mid, high] = coherentEnergies(paths, metres).map((energy, band) => energy + rest(band) * metres ** 2);
      return [low, mid, high];
    });
  },
};
