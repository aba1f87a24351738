import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { powerDb, type Recording, recordScript } from "../godot.ts";

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("scene/level");
  expect(movie.complaints, movie.log).toEqual([]);
});

const meanDb = (take: string) => powerDb(movie.take(take));

/** The wall's material takes 20 dB for each 0.2 m, and 6 dB more for twice that. */
const LOSSES_DB = {
  box: 20,
  hull: 20,
  trimesh: 20,
  boundary: 20,
  sphere: 32,
  capsule: 32,
  cylinder: 32,
  "height-map": 20,
  csg: 20,
  "csg-cut": 0,
  "grid-map": 20,
  "before-edits": 20,
  thickened: 26,
  disabled: 0,
  "material-edited": 14.1,
  none: 0,
  "moved-away": 0,
  default: PRESETS.generic.transmissionLossDb[1],
  "other-default": PRESETS.plaster.transmissionLossDb[1],
  "door-shut": 20,
  "door-open": 0,
  character: 0,
  "tagged-character": 20,
  "small-mover": 0,
  "tagged-small-mover": 20,
  "two-rigid-bodies": 40,
  "source-on-one": 20,
  "source-on-jointed": 0,
  "listener-on-jointed": 0,
  "listener-off": 40,
  "inside-a-csg-prop": 0,
  "inside-a-sibling": 0,
  "inside-a-wall": 26,
  enabled: 20,
  "process-disabled": 0,
  "enabled-again": 20,
  "on-no-layer": 0,
  "beside-a-player-in-another-world": 0,
  furnished: 40,
  unfurnished: 20,
  "furnished-again": 40,
  "in-an-authored-room": 20,
  "through-a-portal": 0,
};

test.for(Object.entries(LOSSES_DB))("%s takes %f dB", ([take, lossDb]) => {
  expect(Math.abs(meanDb("open") - meanDb(take) - lossDb), `${meanDb("open") - meanDb(take)}`).toBeLessThan(0.5);
});
