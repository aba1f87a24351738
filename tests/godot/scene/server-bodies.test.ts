import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { type Recording, recordScript } from "../godot.ts";

beforeAll(buildAddon);

describe.each(["Jolt Physics", "GodotPhysics3D"])("with %s, bodies made on the physics server", (engine) => {
  let movie: Recording;
  beforeAll(async () => {
    movie = await recordScript("scene/server_bodies", { settings: { "physics/3d/physics_engine": `"${engine}"` } });
  });

  test("are found and followed within 0.5 s, with no call from the game", () => {
    const heard = Object.entries<number>(movie.reports.heard);
    expect(heard).toHaveLength(32);
    const kinds = heard.map(([name, lossDb]) => [name, lossDb > 20 ? "wall" : lossDb < 0.1 ? "open" : lossDb]);
    expect(kinds).toEqual(heard.map(([name]) => [name, name.includes("without") ? "open" : "wall"]));
  });

  test("are freed without an error, and leave nothing behind", () => {
    expect(movie.complaints, movie.log).toEqual([]);
    expect(movie.reports.bodies).toBe(100);
  });
});
