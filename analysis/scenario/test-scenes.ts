import { join } from "node:path";
import { root } from "../../support/paths.ts";

/** Still spaces, whose decay and level are compared. */
export const SPACES = ["bathroom", "window-room", "corridor", "hall", "yard"] as const;

/** Sound that must find its way, that moves, or that competes for a voice. */
const COURSES = [
  "walls",
  "screen",
  "sealed",
  "tunnel",
  "house-walk",
  "house-leave",
  "hall-door",
  "door",
  "furniture",
  "club",
  "doppler",
  "steady-tone",
  "bad-places",
  "firefight",
  "storm-walk",
  "voxel-cave",
] as const;

export const RANGE = [...SPACES, ...COURSES] as const;

/** Those that the probe tier is held to. */
export const PROBED = [...SPACES, "house-walk"] as const;

export function rangeFile(name: (typeof RANGE)[number]): string {
  return join(root, "scenarios", `${name}.json`);
}
