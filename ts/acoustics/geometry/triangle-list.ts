// The world as plain triangles, for tools and for drawing.

import type { Material } from "../../shared/materials.ts";
import type { Kernels } from "../kernels.ts";
import { packTransforms } from "../math/arrays.ts";
import type { Solid } from "./body.ts";

/** In the order of the kernels' `Fill`. */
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
      for (const [index, fill] of FILLS.entries()) {
        const count = material ? kernels.listFaces(shape, placed, materialIndex, index, corners) : 0;
        if (material && count > 0) found.push({ corners: corners.slice(0, 9 * count), fill, material, solid });
      }
    }
    return found;
  });
}
