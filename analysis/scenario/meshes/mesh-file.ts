import { extname } from "node:path";
import { Vector3 } from "three";
import { readInputText } from "../../../support/read-input.ts";
import { UserError } from "../../../support/user-error.ts";
import { LIMITS } from "../limits.ts";
import { parseObj } from "./obj.ts";

export const isGltf = (file: string) => /^\.gl(tf|b)$/i.test(extname(file));

export function readObj(file: string): Map<string, number[]> {
  if (extname(file).toLowerCase() !== ".obj")
    throw new UserError(`cannot read ${file}: a mesh must be an .obj, .gltf or .glb file.`);
  return parseObj(readInputText(file, LIMITS.meshMegabytes), file);
}

/** Swaps the second and third corner of each triangle. */
export function rewound(corners: ArrayLike<number>): number[] {
  return Array.from(corners, (_, i) => corners[i + [0, 3, -3][Math.floor((i % 9) / 3)]]);
}

/** The engine takes a closed mesh that is clockwise from outside for a solid. A scenario's faces are always sheets. */
export function woundAsSheets(corners: number[]): number[] {
  const corner = (at: number) => new Vector3().fromArray(corners, at).sub(new Vector3().fromArray(corners));
  let volume = 0;
  for (let i = 0; i < corners.length; i += 9) volume += corner(i).dot(corner(i + 3).cross(corner(i + 6)));
  return volume < 0 ? rewound(corners) : corners;
}
