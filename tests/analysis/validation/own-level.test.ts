import { cpSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Box3 } from "three";
import { expect, test } from "vitest";
import { openScenarioText } from "../../../analysis/capture/open-scenario.ts";
import { DirectSound } from "../../../analysis/reference/direct.ts";
import { Surfaces } from "../../../analysis/reference/surfaces.ts";
import { mediaOf, traceGeometryOf } from "../../../analysis/reference/trace-input.ts";
import { htmlPage } from "../../../analysis/report/page.ts";
import type { MeshPiece, Point } from "../../../analysis/scenario/scenario.ts";
import { energyToDb } from "../../../analysis/signal/series.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { earshot } from "../../cli/earshot.ts";
import { expectWithin } from "../../within.ts";
import { scratchFolder } from "../support.ts";

const project = fileURLToPath(new URL("game", import.meta.url));
const folder = scratchFolder();
const file = { geometry: { project }, sources: { radio: "Radio" }, receivers: { seat: [1, -0.2, 1.2] } };
const open = (more = {}) => openScenarioText(JSON.stringify({ ...file, ...more }), "level.json");

test("a scene is exported in metres, with its air, its materials and what its scripts built", async () => {
  const scenario = await open();
  const pieces = scenario.pieces as MeshPiece[];
  const of = (name: keyof typeof PRESETS) =>
    pieces.filter(({ material }) => Math.abs(material.absorption[1] - PRESETS[name].absorption[1]) < 1e-6);
  const boundsOf = (some: MeshPiece[]) => new Box3().setFromArray(some.flatMap(({ corners }) => corners));
  expect(scenario.air.humidityPercent).toBe(30);
  expect(scenario.sources[0].position).toEqual([-2, expect.closeTo(-0.3), -1]);
  expect(of("brick").map(({ fill }) => fill)).toEqual(["closed"]);
  expect(boundsOf(of("brick")).max.toArray()).toEqual([4.25, 2, 3.25]);
  expect(of("upholstery").map(({ fill }) => fill)).toEqual(["convex", "convex"]);
  expect(boundsOf(of("upholstery")).max.toArray()).toEqual([4, -0.25, -0.5]);
  // It has fallen to the floor.
  expectWithin(boundsOf(of("wood")).min.y, -1.75, 0.02);

  const [source, receiver] = [3, 6].map((x) => ({ name: "", position: [x, 1, 1] as Point }));
  const [straight] = new DirectSound(new Surfaces(traceGeometryOf(scenario)), mediaOf(scenario)).solve({
    source,
    receiver,
  }).arrivals;
  const { transmissionLossDb, thicknessMetres } = PRESETS.brick;
  expectWithin(
    -energyToDb(9 * straight.energy[1]),
    transmissionLossDb[1] + 20 * Math.log10(0.25 / thicknessMetres),
    0.1,
  );
});

test.for([
  [{ sources: { radio: "Raido" } }, 'sources.radio: the scene has no Node3D at "Raido"'],
  [{ sources: { radio: [3.5, -1.5, -2] } }, "sources.radio: it lies in or on a solid"],
  [{ geometry: { project, scene: "res://gone.tscn" } }, "the project has no scene res://gone.tscn"],
  [{ geometry: { project: folder } }, "has no project.godot"],
  [{ geometry: { project, sceen: "" } }, 'geometry.sceen: unknown key. Did you mean "scene"?'],
  [{ offset: [1, 0, 0] }, "offset: it does not apply to a Godot scene"],
] as const)("a fault is named (%#)", async ([more, message]) => {
  await expect(open(more)).rejects.toThrow(message);
});

test("the scene is captured within the usual bounds, and the project is left as it was", async () => {
  const before = readdirSync(project);
  const place = ["--source", "Radio", "--receiver", "1,-0.2,1.2"];
  const { status, output } = await earshot([
    "compare",
    "--project",
    project,
    ...place,
    "--takes",
    "omni",
    "--out",
    folder,
  ]);
  expect(output).toContain("All 6 checks are within their bounds");
  expect(status).toBe(0);
  expect(readdirSync(project)).toEqual(before);
});

test("an output may replace an earlier report in the project, and none of the game's files", async () => {
  const copy = join(folder, "game");
  cpSync(project, copy, { recursive: true });
  writeFileSync(join(copy, "report.html"), htmlPage("earlier", [], ""));
  const scenario = join(folder, "copy.json");
  writeFileSync(scenario, JSON.stringify({ ...file, geometry: { project: copy } }));
  const outputs = ["--out", join(copy, "report.html"), "--echogram", join(copy, "level.tscn")];
  const { status, output } = await earshot(["reference", scenario, ...outputs]);
  expect({ status, output }).toEqual({ status: 2, output: expect.stringContaining("--echogram would overwrite") });
});

test("a tolerance that is missed makes the exit status 1", async () => {
  const scenario = join(folder, "strict.json");
  writeFileSync(
    scenario,
    JSON.stringify({ ...file, takes: ["omni"], tolerances: { reflected_db: [1e-6, 1e-6, 1e-6] } }),
  );
  const { status, stdout } = await earshot(["compare", scenario, "--json", "--rays", "256", "--out", folder]);
  expect(JSON.parse(stdout).passed).toBe(false);
  expect(status).toBe(1);
});
