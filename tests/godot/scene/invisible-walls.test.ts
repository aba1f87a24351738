import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { type Outcome, powerDb, type Recording, recordScript, runScript } from "../godot.ts";

beforeAll(buildAddon);

const LEFT_OUT = [
  "boundary",
  "turned trimesh",
  "world boundary",
  "bare shape of a drawn body",
  "cells with no mesh",
  "multimesh elsewhere",
  "particles",
  "mesh 0.6 m away",
  "35 % drawn",
  "inside the bounds of large meshes",
  "mesh moved away",
  "mesh edited",
  "mesh left",
  "tag removed",
  "turned on",
  "no longer a blockout",
  "other engine",
];
const KEPT = [
  "drawn shape of a body with a bare one",
  "cells with a mesh",
  "tagged body",
  "tagged shape",
  "tagged ancestor",
  "moving body",
  "upright height map",
  "blockout",
  "block of floor",
  "corridor with its floor",
  "server body",
  "unrelated mesh",
  "compressed mesh",
  "scaled mesh",
  "hidden mesh",
  "culled mesh",
  "triangle strip",
  "multimesh",
  "multimesh set one by one",
  "hidden csg",
  "grid map",
  "sprite",
  "mesh 0.4 m away",
  "60 % drawn",
  "thick wall drawn on one side",
  "thin mesh in a thick collider",
  "mesh arrived",
  "mesh moved back",
  "mesh replaced",
  "tag added",
  "turned off",
  "became a blockout",
  "wall built under the other engine",
];
/** Every wall here is at least 2.4 m higher than the line of sight, which takes more than this. */
const WALL_DB = 10;

function testReports(outcome: () => Outcome): void {
  test.for(LEFT_OUT)("a query loses nothing: %s", (label) => {
    expect(outcome().reports[`${label}/query`]).toBeCloseTo(0, 1);
  });
  test.for(KEPT)("a query meets the wall: %s", (label) => {
    expect(outcome().reports[`${label}/query`]).toBeGreaterThan(WALL_DB);
  });
  test("a wall that is edited along with its mesh is never left out", () => {
    expect(outcome().reports["least while edited"]).toBeGreaterThan(WALL_DB);
  });
  test("the debug view shows what is left out, and why", () => {
    const { shown, "switched off": off, "shown in a blockout": blockout } = outcome().reports;
    expect([shown.triangles, off.triangles, blockout.triangles]).toEqual([12, 0, 0]);
    expect(shown.text).toContain("Level/Boundary\nleft out: untagged, and no mesh within 0.5 m of most of it");
    expect(shown.text).toContain("Invisible walls left out: 1\n6 of 7 colliders have a mesh");
    expect(off.text).not.toContain("left out");
    expect(blockout.text).toContain("Walls with no mesh kept: 7\nOnly 6 of 13 colliders have a mesh");
  });
}

describe("with default settings", () => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("scene/invisible_walls");
    expect(movie.complaints, movie.log).toEqual([]);
  });
  const lossDb = (label: string) => powerDb(movie.take("open")) - powerDb(movie.take(label));

  test.for(LEFT_OUT)("what is played loses nothing: %s", (label) => expect(Math.abs(lossDb(label))).toBeLessThan(1));
  test.for(KEPT)("what is played meets the wall: %s", (label) => expect(lossDb(label)).toBeGreaterThan(WALL_DB));
  testReports(() => movie);
});

describe.for([
  ["traced", "Jolt Physics"],
  ["probe", "Jolt Physics"],
  ["probe", "GodotPhysics3D"],
])("with no renderer, %s, on %s", ([late, engine]) => {
  let outcome: Outcome;
  beforeAll(async () => {
    const settings = { "earshot/simulation/late": `"${late}"`, "physics/3d/physics_engine": `"${engine}"` };
    outcome = await runScript("scene/invisible_walls", { settings, args: ["--fixed-fps", "60"] });
    expect(outcome.complaints, outcome.log).toEqual([]);
  });
  testReports(() => outcome);
});
