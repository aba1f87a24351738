import { extname } from "node:path";
import { type Material, Mesh } from "three";
import { OBJLoader } from "three/examples/jsm/loaders/OBJLoader.js";
import { UserError } from "../../tools/user-error.ts";
import { readInputText } from "../read-input.ts";

/** The corners of a file's triangles, by the name of their material; "" where it has none. */
export function readMeshFile(file: string): Map<string, number[]> {
  if (extname(file).toLowerCase() !== ".obj") throw new UserError(`cannot read ${file}: a mesh must be an OBJ file.`);
  const byMaterial = new Map<string, number[]>();
  for (const child of new OBJLoader().parse(readInputText(file).replace(/\r\n?/g, "\n")).children) {
    if (!(child instanceof Mesh)) continue;
    const { array, count } = child.geometry.getAttribute("position");
    const materials: Material[] = [child.material].flat();
    const groups = materials.length > 1 ? child.geometry.groups : [{ start: 0, count, materialIndex: 0 }];
    for (const group of groups) {
      const { name } = materials[group.materialIndex];
      const corners = byMaterial.get(name) ?? [];
      for (const value of array.subarray(3 * group.start, 3 * (group.start + group.count))) corners.push(value);
      if (corners.length > 0) byMaterial.set(name, corners);
    }
  }
  if (byMaterial.size === 0) throw new UserError(`cannot read ${file}: it has no faces.`);
  if (![...byMaterial.values()].every((corners) => corners.every(Number.isFinite))) {
    throw new UserError(`cannot read ${file}: a face names a vertex that is missing or is not a number.`);
  }
  return byMaterial;
}
