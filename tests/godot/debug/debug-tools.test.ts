import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { recordMovie } from "../../../analysis/capture/movie.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { exportGame } from "../exported.ts";
import { inProject, outcomeOf, powerDb, type Recording, recordScript } from "../godot.ts";

interface Path {
  name: string;
  kind: string;
  points: number[][];
  delay: number;
  level_db: number;
  walls: { position: number[]; material: string; loss_db: number }[];
}

const UNITS = 4;
const PLACES: Record<string, number[]> = { Radio: [-1, 1.3, -4.8], Kettle: [1.9, 1, -0.8], listener: [-0.4, 1.6, 2.2] };
/** Where the house has faces, along each axis. */
const FACES = [
  [-3, 3, 3.1, 3.2, -2.2, -0.2, 0.8, 1.4, 1.8, 2.4, 2.8],
  [0, 0.02, 0.45, 0.75, 0.9, 1, 2.1, 2.2, 2.8],
  [-6, -3.1, -3, -2.98, -2.94, -2.9, -2.7, -2.1, -1.8, -1.2, -0.4, 0, 3],
];
const LAYERS = [
  "direct",
  "bent",
  "reflected",
  "reflection_points",
  "escaping_rays",
  "edges",
  "sky_fan",
  "geometry",
  "labels",
];

const between = (a: number[], b: number[]) => Math.hypot(...a.map((value, axis) => value - b[axis]));
const inMetres = (point: number[]) => point.map((value) => value / UNITS);
const distinct = (values: string[]) => [...new Set(values)].sort();

let reports: Recording["reports"];
const pathsOf = (look: string): Path[] => reports[look].paths;
const kindsOf = (look: string) => distinct(pathsOf(look).map(({ kind }) => kind));
const namesOf = (look: string) => distinct(pathsOf(look).map(({ name }) => name));

beforeAll(async () => {
  await buildAddon();
  const movie = await recordScript("debug/debug_tools");
  expect(movie.complaints, movie.log).toEqual([]);
  reports = movie.reports;
});

describe("EarshotDebug3D", () => {
  test.each(["all", "probe"])("paths run from source to listener by the walls, as long as their delays: %s", (look) => {
    expect(kindsOf(look)).toEqual(expect.arrayContaining(["direct", "reflected"]));
    for (const { name, kind, points, delay } of pathsOf(look)) {
      const way = points.map(inMetres);
      expect(between(way[0], PLACES[name])).toBeLessThan(1e-4);
      expect(between(way[way.length - 1], PLACES.listener)).toBeLessThan(1e-4);
      const metres = way.slice(1).reduce((sum, point, index) => sum + between(point, way[index]), 0);
      expect(metres).toBeCloseTo(343 * delay, 3);
      if (kind !== "reflected") continue;
      // The corners that are on no face are where a reflection also bends, at most twice.
      const isOnFace = (point: number[]) =>
        point.some((value, axis) => FACES[axis].some((face) => Math.abs(value - face) < 0.002));
      const corners = way.slice(1, -1);
      const bounces = corners.filter(isOnFace).length;
      expect(bounces, `${name}: ${corners}`).toBeGreaterThanOrEqual(Math.max(corners.length - 2, 1));
    }
  });

  test("the radio is heard round the jamb, and through drywall that takes 36 dB", () => {
    expect(kindsOf("radio")).toEqual(["bent", "reflected", "through"]);
    const [bent, through] = pathsOf("radio");
    for (const [x] of bent.points.slice(1, -1).map(inMetres)) expect(x).toBeCloseTo(0.8, 3);
    expect(through.walls).toMatchObject([{ material: "drywall", loss_db: expect.closeTo(36, 0) }]);
    expect(inMetres(through.walls[0].position)[2]).toBeCloseTo(-3, 3);
  });

  test("it draws all sounds, or a player, an adopted player or an event, on the screen", () => {
    expect(["all", "radio", "probe", "shot"].map(namesOf)).toEqual([
      ["Kettle", "Radio"],
      ["Radio"],
      ["Kettle"],
      ["Earshot.play"],
    ]);
    const [withKettle, without] = reports.green;
    expect(withKettle).toBeGreaterThan(100);
    expect(without).toBe(0);
  });

  test("a wall that only grazes a path is labelled with the share that it covers", () => {
    expect(reports.grazed).toContainEqual(expect.stringMatching(/^[1-4]\d% covered {2}−\d+ dB$/));
  });

  test.each(LAYERS)("show_%s draws that and nothing else", (only) => {
    const { drawn } = reports[`show_${only}`];
    expect(LAYERS.filter((layer) => drawn[layer] > 0)).toEqual([only]);
  });

  test("it draws the level by material, adds nothing to it, and follows edits, movers and voxels", () => {
    const materials = ["brick", "carpet", "concrete", "drywall", "glass", "plaster", "upholstery", "wood"];
    expect(reports.level).toEqual([18 * 12, 18 * 12]);
    expect(reports.all.drawn).toMatchObject({ geometry: 18 * 12, materials });
    expect(reports.edited.drawn).toMatchObject({
      geometry: 18 * 12 + 24,
      materials: distinct([...materials, "oak", "rock"]),
    });
    expect(reports.freed.drawn).toMatchObject({ geometry: 17 * 12, materials });
    expect(reports.probe.drawn.geometry).toBe(0);
  });
});

describe("EarshotPanel", () => {
  test("it fits Godot's default window, and shows the room and the voices", () => {
    const { height, figures, decay } = reports.panel;
    expect(height).toBeLessThanOrEqual(648);
    expect(Number(/mid ([\d.]+) s/.exec(figures[0])?.[1])).toBeCloseTo(decay, 1);
    expect(figures.slice(1)).toEqual(["0 %", "2:  2\u00a0other"]);
  });

  test("its echogram is of the nearest sound or the chosen one, and has the taps that are drawn", () => {
    expect(reports.all.echogram.name).toBe("Kettle");
    const taps = pathsOf("radio").map(({ kind, delay, level_db }) => ({
      kind,
      delay: expect.closeTo(delay, 9),
      level_db,
    }));
    expect(reports.radio.echogram).toMatchObject({ name: "Radio", taps });
  });

  test("an event can be picked after it has played, and its echogram outlasts its paths", () => {
    expect(["knock", "after the knock"].map(namesOf)).toEqual([["knock"], []]);
    expect(reports["after the knock"].echogram.name).toBe("knock");
    expect(reports["after the knock"].echogram.taps[0].delay).toBeCloseTo(between([0, 1, 1], PLACES.listener) / 343, 6);
  });

  test("a player may be freed while it sounds", () => {
    expect(reports.freed.echogram.name).toBe("Kettle");
  });

  test("a quality setting shows the tier's value, is pinned there, is moved, and is handed back", () => {
    expect(reports.qualitySettings).toEqual({
      steps: [
        [-1, "20"],
        [20, "20"],
        [60, "60"],
        [-1, "10"],
      ],
      tier: "auto",
    });
  });

  test("its switches change the simulation, while the game is paused too", () => {
    expect(kindsOf("no diffraction")).toEqual(["reflected", "through"]);
    expect(kindsOf("no reflections")).toEqual(["bent", "through"]);
    expect(reports["no furniture"].drawn.materials).not.toContain("upholstery");
    expect(reports.settings).toEqual(["cpu", "speakers", "On the CPU: the setting asks for the CPU"]);
  });
});

test("while hidden, neither asks the simulation anything, makes a node or is told of a frame", () => {
  expect(reports.hidden).toEqual([0, 0, 0]);
  expect(reports["hidden again"]).toEqual([0, false, false]);
  expect(reports.off.paths).toEqual([]);
  expect(LAYERS.filter((layer) => reports.off.drawn[layer] > 0)).toEqual([]);
});

test("turning both on changes not one sample", async () => {
  const alone = await recordScript("debug/debug_tools_walk");
  const watched = await recordScript("debug/debug_tools_walk", { userArgs: ["watched"] });
  expect(watched.complaints, watched.log).toEqual([]);
  expect(watched.reports.paths).toBeGreaterThan(25);
  expect(powerDb(alone.audio)).toBeGreaterThan(-50);
  const [heard, expected] = [watched, alone].map(({ audio }) => audio.channels[0]);
  expect(heard.length).toBe(expected.length);
  expect(heard.findIndex((sample, index) => sample !== expected[index])).toBe(-1);
});

/** The release template says this of every container that is freed, in a game with no addon too. */
const TEMPLATE_FAULT = /disconnect a nonexistent connection.*'(size_flags|visibility)_changed'/;

test("in an exported game, both show and draw the same", async () => {
  const withoutTimes = (all: object) => JSON.stringify(all, (key, value) => (key.endsWith("_ms") ? undefined : value));
  // Else a report may be cut in two by an error.
  const settings = { "application/run/flush_stdout_on_print": true };
  const { log } = await inProject({ settings }, async (source) => {
    const project = join(source, ".game");
    const game = await exportGame(source, project);
    return recordMovie({ project, game, args: ["--", "debug/debug_tools"], timeoutSeconds: 200 });
  });
  const exported = outcomeOf(log);
  expect(exported.complaints.filter((line) => !TEMPLATE_FAULT.test(line))).toEqual([]);
  expect(JSON.parse(withoutTimes(exported.reports))).toEqual(JSON.parse(withoutTimes(reports)));
});
