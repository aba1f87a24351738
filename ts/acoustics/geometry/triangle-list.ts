// The world as plain triangles, for tools and for drawing.

import { Solidity } from "../../shared/layouts.ts";
import type { Material } from "../../shared/materials.ts";
import type { Kernels } from "../kernels.ts";
import { packTransforms } from "../math/arrays.ts";
import type { Solid } from "./body.ts";

/** The kinds of `Solidity` that a shape's faces can have. */
const FILLS = ["sheet", "closed", "convex"] as const;

export interface Faces {
  /** Nine floats a triangle, clockwise from outside. */
  corners: Float32Array;
  fill: (typeof FILLS)[number];
  material: Material;
  /** The index of the solid that they are of. */
  solid: number;
}

export function listFaces(kernels: Kernels, solids: Solid[]): Faces[] {
  return solids.flatMap(({ shape, transform, faceMaterials = [], ...own }, solid) => {
    const found: Faces[] = [];
    const corners = new Float32Array(9 * kernels.triangleCount(shape));
    const placed = packTransforms([transform]);
    for (let materialIndex = 0; materialIndex < kernels.materialCount(shape); materialIndex++) {
      const material = materialIndex < faceMaterials.length ? faceMaterials[materialIndex] : own.material;
      for (const fill of FILLS) {
        const count = material ? kernels.listFaces(shape, placed, materialIndex, Solidity[fill], corners) : 0;
        if (material && count > 0) found.push({ corners: corners.slice(0, 9 * count), fill, material, solid });
      }
    }
    return found;
  });
}
