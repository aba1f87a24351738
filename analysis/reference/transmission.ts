// Transmission through solids and sheets, by the mass law: 6 dB more loss per doubling of thickness.
import { Ray, type Vector3 } from "three";
import type { Span, Surfaces } from "./surfaces.ts";
import type { Medium } from "./trace-input.ts";

/** Pieces closer than this are one wall. Chosen by hand: more joins the leaves of a double wall. */
const TOUCH_METRES = 1e-3;

/** A run of touching or overlapping pieces along a ray. */
export interface Wall {
  spans: Span[];
  fromMetres: number;
  toMetres: number;
}

/** Nearest first. */
export function wallsAlong(surfaces: Surfaces, ray: Ray): Wall[] {
  const walls: Wall[] = [];
  for (const span of surfaces.spans(ray)) {
    const last = walls.at(-1);
    if (last && span.fromMetres <= last.toMetres + TOUCH_METRES) {
      last.spans.push(span);
      last.toMetres = Math.max(last.toMetres, span.toMetres);
    } else {
      walls.push({ spans: [span], fromMetres: span.fromMetres, toMetres: span.toMetres });
    }
  }
  return walls;
}

export function shareThroughMass(mass: number): number {
  return 1 / (1 + mass * mass);
}

/** The share of energy that passes a wall, or its part up to `farMetres`. Where pieces overlap, the heavier counts. */
export function shareThrough({ spans }: Wall, medium: Medium, farMetres = Number.POSITIVE_INFINITY): number {
  if (spans.length === 1 && spans[0].toMetres <= farMetres) {
    const [{ piece, fromMetres, toMetres, isSheet }] = spans;
    return shareThroughMass(
      medium.mass[piece] * (isSheet ? 1 : (toMetres - fromMetres) / medium.thicknessMetres[piece]),
    );
  }
  const cuts = spans.flatMap((span) => [span.fromMetres, span.toMetres]).map((metres) => Math.min(metres, farMetres));
  cuts.sort((a, b) => a - b);
  let solidMass = 0;
  for (let i = 1; i < cuts.length; i++) {
    let perMetre = 0;
    for (const { piece, fromMetres, toMetres } of spans) {
      if (fromMetres > cuts[i - 1] || toMetres < cuts[i]) continue;
      perMetre = Math.max(perMetre, medium.mass[piece] / medium.thicknessMetres[piece]);
    }
    solidMass += perMetre * (cuts[i] - cuts[i - 1]);
  }
  const sheets = spans.filter((span) => span.isSheet && span.fromMetres <= farMetres);
  return shareThroughMass(Math.max(solidMass, ...sheets.map(({ piece }) => medium.mass[piece])));
}

/** Per medium, the share that passes all the walls between two points. A sheet at either end counts. */
export function sharesBetween(surfaces: Surfaces, media: Medium[], from: Vector3, to: Vector3): number[] {
  const reachMetres = TOUCH_METRES / 100;
  const ray = new Ray(from.clone()).lookAt(to).recast(-reachMetres);
  const farMetres = from.distanceTo(to) + 2 * reachMetres;
  const walls = wallsAlong(surfaces, ray).filter((wall) => wall.fromMetres < farMetres);
  return media.map((medium) => walls.reduce((share, wall) => share * shareThrough(wall, medium, farMetres), 1));
}
