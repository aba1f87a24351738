import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { powerDb, type Recording, recordScript } from "../godot.ts";

beforeAll(buildAddon);

describe.each(["Jolt Physics", "GodotPhysics3D"])("with %s", (engine) => {
  const settings = { "physics/3d/physics_engine": `"${engine}"` };

  test("among 5,000 bodies, each edit is heard within 0.5 s", async () => {
    const movie = await recordScript("scene/edits", { settings });
    expect(movie.complaints, movie.log).toEqual([]);
    expect(movie.reports.bodies).toBe(5000);
    const lossDb = (take: string) => Math.round(powerDb(movie.take("open")) - powerDb(movie.take(take))) + 0;
    for (const edit of ["static-body-moved", "shape-disabled", "body-freed", "cell-edited", "cut-freed"])
      expect([lossDb(`${edit}/before`), lossDb(`${edit}/after`)], edit).toEqual(
        edit === "cut-freed" ? [0, 20] : [20, 0],
      );
  });

  describe("a wall", () => {
    let movie: Recording;
    beforeAll(async () => {
      movie = await recordScript("scene/walls", { settings });
      expect(movie.complaints, movie.log).toEqual([]);
    });

    /** Unless it has another, its material takes 20 dB for 0.2 m. */
    const LOSSES_DB = {
      scaled: 26,
      mirrored: 20,
      "off-the-mask": 0,
      "on-the-mask": 20,
      unregistered: 0,
      registered: 30,
      "registered-and-moved": 0,
      polygon: 20,
      mesh: 0,
      "tagged-mesh": 20,
      "mesh-moved": 0,
      "mesh-by-setting": 20,
      "hidden-mesh": 0,
      "small-mesh": 0,
      "two-instances": 40,
      "last-of-twenty-sharing-a-mesh": 20,
      "by-name": 10,
      "by-group": 30,
      "left-out-by-name": 0,
      "left-face": 10,
      "right-face": 30,
      "left-face-repainted": 30,
    };

    test.for(Object.entries(LOSSES_DB))("%s takes %i dB", ([name, lossDb]) => {
      expect(movie.reports.losses[name]).toBeCloseTo(lossDb, 0);
    });
  });
});

test("queries say how loud, how muffled, how late and from where, and what the room is", async () => {
  const { reports, complaints, log } = await recordScript("scene/queries");
  expect(complaints, log).toEqual([]);
  const { open, screened, room, reverberant } = reports;
  expect(open).toMatchObject({
    occlusion_db: expect.closeTo(0),
    muffling_db: expect.closeTo(0),
    direction: [0, 0, -1],
  });
  expect(open.level_db).toBeCloseTo(-20, 0);
  expect(open.delay).toBeCloseTo(10 / 343, 5);

  const overMetres = 2 * Math.hypot(5, 3);
  const root = Math.sqrt((4 * Math.PI * (overMetres - 10) * 800) / 343);
  expect(Math.abs(screened.occlusion_db - (5 + 20 * Math.log10(root / Math.tanh(root))))).toBeLessThan(1.5);
  expect(screened.muffling_db).toBeGreaterThan(8);
  expect(screened.delay).toBeCloseTo(overMetres / 343, 3);
  expect(screened.direction[1]).toBeCloseTo(3 / Math.hypot(5, 3), 1);

  const [volume, area] = [8 * 4 * 6, 2 * (8 * 4 + 8 * 6 + 4 * 6)];
  expect(Math.abs(room.decay[1] / ((0.161 * volume) / (-area * Math.log(0.8))) - 1)).toBeLessThan(0.1);
  expect(Math.abs(reverberant.reverb_db[1] - 10 * Math.log10((16 * Math.PI * 0.8) / (0.2 * area)))).toBeLessThan(1.5);
});
