// The open faces of some cells of a grid, as triangles.
import type { Box } from "../building/boxes.ts";
import type { Xyz } from "../nodes.ts";

export interface Cells {
  isSolid(x: number, y: number, z: number): boolean;
  /** Red, green and blue of a cell. */
  colorOf(x: number, y: number, z: number): Xyz;
}

/** Three floats a corner, in cells, and four for its colour. */
export interface Triangles {
  corners: number[];
  normals: number[];
  colors: number[];
}

/** Each face's normal, and two axes in it whose cross product is that normal. */
const FACES: { normal: Xyz; u: Xyz; v: Xyz }[] = [
  { normal: [1, 0, 0], u: [0, 1, 0], v: [0, 0, 1] },
  { normal: [-1, 0, 0], u: [0, 0, 1], v: [0, 1, 0] },
  { normal: [0, 1, 0], u: [0, 0, 1], v: [1, 0, 0] },
  { normal: [0, -1, 0], u: [1, 0, 0], v: [0, 0, 1] },
  { normal: [0, 0, 1], u: [1, 0, 0], v: [0, 1, 0] },
  { normal: [0, 0, -1], u: [0, 1, 0], v: [1, 0, 0] },
];
/** Clockwise, which is the front in Godot. */
const CORNERS_U = [-1, -1, 1, -1, 1, 1];
const CORNERS_V = [-1, 1, 1, -1, 1, -1];
const SHADE_PER_NEIGHBOUR = 0.25;

function addFace(cells: Cells, x: number, y: number, z: number, face: (typeof FACES)[number], out: Triangles): void {
  const [nx, ny, nz] = face.normal;
  const [ux, uy, uz] = face.u;
  const [vx, vy, vz] = face.v;
  const [red, green, blue] = cells.colorOf(x, y, z);
  const shadeBy = (dx: number, dy: number, dz: number) =>
    cells.isSolid(x + nx + dx, y + ny + dy, z + nz + dz) ? SHADE_PER_NEIGHBOUR : 0;
  const shadeU = [shadeBy(-ux, -uy, -uz), 0, shadeBy(ux, uy, uz)];
  const shadeV = [shadeBy(-vx, -vy, -vz), 0, shadeBy(vx, vy, vz)];
  for (let corner = 0; corner < 6; corner++) {
    const a = CORNERS_U[corner];
    const b = CORNERS_V[corner];
    const light = 1 - shadeU[a + 1] - shadeV[b + 1];
    out.corners.push(
      x + (1 + nx + a * ux + b * vx) / 2,
      y + (1 + ny + a * uy + b * vy) / 2,
      z + (1 + nz + a * uz + b * vz) / 2,
    );
    out.normals.push(nx, ny, nz);
    out.colors.push(red * light, green * light, blue * light, 1);
  }
}

export function openFacesOf(cells: Cells, [west, low, north, east, high, south]: Box): Triangles {
  const out: Triangles = { corners: [], normals: [], colors: [] };
  for (let z = north; z < south; z++)
    for (let y = low; y < high; y++)
      for (let x = west; x < east; x++) {
        if (!cells.isSolid(x, y, z)) continue;
        for (let index = 0; index < FACES.length; index++) {
          const { normal } = FACES[index];
          if (!cells.isSolid(x + normal[0], y + normal[1], z + normal[2])) addFace(cells, x, y, z, FACES[index], out);
        }
      }
  return out;
}
