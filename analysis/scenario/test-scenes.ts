// The test scenes in scenarios/, which `npm run validate` runs.
import { join } from "node:path";
import { root } from "../../support/paths.ts";

/** Static spaces, whose decay and level are compared. */
export const SPACES = ["bathroom", "window-room", "corridor", "hall", "yard"] as const;

/** Scenes of occlusion, diffraction, motion, ambience and the voice budget. */
const OTHER_SCENES = [
  "walls",
  "screen",
  "pillar",
  "hill",
  "low-wall",
  "sealed",
  "tunnel",
  "house-walk",
  "house-leave",
  "real-time/each-tier",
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

/** Places that games have, in scenarios/places. Their reverb is seldom one even slope. */
export const PLACES = [
  "cliff",
  "canyon",
  "street",
  "courtyard",
  "forest",
  "road-tunnel",
  "stairwell",
  "car-park",
  "office",
  "three-rooms",
  "beside-hall",
  "room-off-hall",
  "two-halls",
] as const;

export const TEST_SCENES = [...SPACES, ...PLACES, ...OTHER_SCENES] as const;

/** Those that the probe tier is held to. */
export const PROBE_TIER_SCENES = [...SPACES, "house-walk"] as const;

export function testSceneFile(name: (typeof TEST_SCENES)[number]): string {
  return join(root, "scenarios", PLACES.some((place) => place === name) ? "places" : "", `${name}.json`);
}
