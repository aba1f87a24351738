// One shape in each form that a game may give it, heard from the same places.
import type { Point3 } from "../../analysis/wave/points.ts";
import { BANDS, meanLossDb, showBands, showPoint } from "./accuracy.ts";
import { groupAcrossShadow, turned } from "./exact-families.ts";
import { cylinderTriangles, type Shape, sphereTriangles } from "./shapes.ts";
import type { Subject } from "./subject.ts";

const MESH_SIDES = [12, 16, 24, 32, 64, 128, 256];
const HULL_SIDES = 24;
const SOURCE_METRES = 5;
const LISTENER_METRES = [3, 10];
/** In half-widths of the shadow, from its middle. */
const SIDEWAYS = [0, 0.6, 1.2];
/** No multiple of any mesh's angle between sides. */
const TURN_RADIANS = 0.19;
const PILLAR_HEIGHT_METRES = 20;

interface Body {
  radius: number;
  primitive(radius: number): Shape;
  triangles(radius: number, sides: number): number[];
}

export const BODIES: Record<string, Body> = {
  pillar: {
    radius: 0.25,
    primitive: (radius) => ({ kind: "cylinder", radius, height: PILLAR_HEIGHT_METRES }),
    triangles: (radius, sides) => cylinderTriangles(radius, PILLAR_HEIGHT_METRES, sides),
  },
  boulder: { radius: 1.2, primitive: (radius) => ({ kind: "sphere", radius }), triangles: sphereTriangles },
};

export interface Spread {
  listener: Point3;
  forms: { name: string; lossDb: number[] }[];
  /** Per band, between the loudest form and the quietest. */
  spreadDb: number[];
}

export async function measureTessellation(subject: Subject, body: string): Promise<Spread[]> {
  const { radius, primitive, triangles } = BODIES[body];
  const shapes: [string, Shape][] = [
    ["primitive", primitive(radius)],
    ["hull", { kind: "hull", triangles: triangles(radius, HULL_SIDES) }],
    ...MESH_SIDES.map((sides): [string, Shape] => [
      `${sides} sides`,
      { kind: "mesh", triangles: triangles(radius, sides) },
    ]),
  ];
  const place = (point: Point3) => turned(point, TURN_RADIANS);
  const groups = LISTENER_METRES.flatMap((behind) =>
    SIDEWAYS.map((side) => groupAcrossShadow(radius, SOURCE_METRES, behind, side).map(place)),
  );
  const places = groups.map((group) => ({ listener: group[group.length >> 1], forms: [] as Spread["forms"] }));
  for (const [name, shape] of shapes) {
    const heard = await subject.hear([shape], place([-SOURCE_METRES, 0, 0]), groups.flat());
    for (const [index, group] of groups.entries())
      places[index].forms.push({ name, lossDb: meanLossDb(heard.splice(0, group.length)) });
  }
  return places.map(({ listener, forms }) => {
    const losses = BANDS.map((band) => forms.map(({ lossDb }) => lossDb[band]));
    return { listener, forms, spreadDb: losses.map((ofBand) => Math.max(...ofBand) - Math.min(...ofBand)) };
  });
}

export const showSpread = ({ listener, forms }: Spread) =>
  [`at ${showPoint(listener)}`, ...forms.map(({ name, lossDb }) => `  ${name.padEnd(10)} ${showBands(lossDb)}`)].join(
    "\n",
  );
