// The bodies and solids that the geometry is made of, and their packed form for the kernels.

import { Part } from "../../shared/layouts.ts";
import { type Material, octavesOf } from "../../shared/materials.ts";
import type { Shape } from "../kernels.ts";
import { joinArrays } from "../math/arrays.ts";
import { compose, type Transform } from "../math/vector.ts";

export interface Solid {
  shape: Shape;
  /** Into the body's space. */
  transform: Transform;
  material: Material;
  /** By the shape's material index. Later indices use `material`, and null leaves those faces out. */
  faceMaterials?: (Material | null)[];
}

export interface Body {
  solids: Solid[];
  /** Into the world, in metres. */
  transform: Transform;
  /** Above 0. The bodies of one group are left out together for a source that they carry. */
  group: number;
  /** For a body that is expected to move, how far it reaches from its origin. */
  movingRadiusMetres?: number;
  /** The `WorldBuilder`'s. It is kept here, since a map of 100,000 bodies holds up a frame as it grows. */
  builderEntry?: unknown;
}

/** Solids as `buildMesh` and `makePiece` take them. */
export interface PackedSolids {
  shapes: Shape[];
  transforms: Float64Array;
  parts: Float64Array;
  triangles: number;
}

export function solidsInWorld({ solids, transform }: Body): Solid[] {
  return solids.map((solid) => ({ ...solid, transform: compose(transform, solid.transform) }));
}

/** Caps a transmission loss, so that the mass stays finite. It is far beyond what can be heard. */
const OPAQUE_DB = 300;
const rows = new WeakMap<Material, Float64Array>();

function rowOf(material: Material): Float64Array {
  let row = rows.get(material);
  if (row) return row;
  row = new Float64Array(Part.stride);
  row[Part.enabled] = 1;
  row[Part.sheetMetres] = material.thicknessMetres;
  for (let band = 0; band < 3; band++) {
    const mass = Math.sqrt(10 ** (Math.min(material.transmissionLossDb[band], OPAQUE_DB) / 10) - 1);
    row[Part.reflectance + band] = 1 - material.absorption[band];
    row[Part.scattering + band] = material.scattering[band];
    row[Part.massPerMetre + band] = mass / material.thicknessMetres;
  }
  const { absorption, scattering } = octavesOf(material);
  row.set(
    absorption.map((share) => 1 - share),
    Part.reflectanceOctaves,
  );
  row.set(scattering, Part.scatteringOctaves);
  rows.set(material, row);
  return row;
}

/** One row of parts. Null is a part that sound does not meet. */
export function partRow(material: Material | null, group: number): Float64Array {
  const row = material ? rowOf(material).slice() : new Float64Array(Part.stride);
  row[Part.body] = group;
  return row;
}

/** Writes a solid's rows, one for each of its shape's materials, over rows of zeros. */
export function writeParts(parts: Float64Array, first: number, count: number, solid: Solid, group: number): void {
  const { faceMaterials } = solid;
  for (let index = 0; index < count; index++) {
    const material = faceMaterials && index < faceMaterials.length ? faceMaterials[index] : solid.material;
    if (material) parts.set(rowOf(material), (first + index) * Part.stride);
    parts[(first + index) * Part.stride + Part.body] = group;
  }
}

export function joinPacked(all: PackedSolids[]): Omit<PackedSolids, "parts"> {
  return {
    shapes: ([] as Shape[]).concat(...all.map((packed) => packed.shapes)),
    transforms: joinArrays(all.map((packed) => packed.transforms)),
    triangles: all.reduce((sum, packed) => sum + packed.triangles, 0),
  };
}
