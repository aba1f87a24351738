// The demo in real Godot.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { runGodot } from "../../support/godot/run.ts";
import { root } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { demoDir } from "../../tools/demo/prepare.ts";
import { judgeTour } from "../../tools/tour/judge.ts";
import { recordTour } from "../../tools/tour/record.ts";
import { scratchFolder } from "../analysis/support.ts";
import { type Outcome, outcomeOf } from "../godot/scripts.ts";
import { expectWithin } from "../within.ts";

const AREAS = ["plaza", "house", "club", "cathedral", "street", "cave", "pool", "greenhouse", "range", "cliff"];

const folder = scratchFolder();

beforeAll(() => runChecked(process.execPath, ["tools/run.mjs", "tools/demo.ts", "--no-open"], { cwd: root }));

test("its tour is heard in every area with no fault", async () => {
  const { stops, faults } = judgeTour(await recordTour({ framesPerSecond: 10 }));
  expect(faults).toEqual([]);
  expect(stops.map(({ name }) => name)).toEqual(AREAS);
});

describe("with a mouse", () => {
  let reports: Outcome["reports"];

  beforeAll(async () => {
    const project = join(folder, "demo");
    cpSync(demoDir, project, { recursive: true });
    cpSync(join(root, "tests/demo/mouse.gd"), join(project, "mouse.gd"));
    // Only a window can capture the mouse. At half of the usual size, a pixel is not a unit of the canvas.
    const args = ["--script", "mouse.gd", "--resolution", "640x360", "--disable-render-loop", "--fixed-fps", "30"];
    args.push("--audio-driver", "Dummy");
    const env = { XDG_DATA_HOME: folder };
    const { output, status } = await runGodot({ project, args, env, window: true, timeoutSeconds: 300 });
    const outcome = outcomeOf(output);
    expect(outcome.complaints, output).toEqual([]);
    reports = { ...outcome.reports, status };
  });

  test("the head turns by the pixels moved, and never past upright", () => {
    expect(reports.turn).toEqual([expect.closeTo(-0.22, 4), expect.closeTo(-0.11, 4)]);
    expectWithin(reports.steepest, 1.5, 1e-4);
  });

  test("the buttons shoot and throw", () => {
    expect(reports.in_play).toMatchObject({ isCaptured: true, shots: 1, balls: 1 });
  });

  test("a freed mouse neither turns nor shoots, while the keys still work", () => {
    expect(reports.free_turn).toEqual([0, 0]);
    expect(reports.on_panel).toMatchObject({ isCaptured: false, shots: 1, balls: 2 });
    expect(reports.on_world).toMatchObject({ isCaptured: true, shots: 1 });
  });

  test("a slider stands clear of its label, and dragged halfway turns its bus down", () => {
    expect(reports.label_gap).toBeGreaterThanOrEqual(12);
    expectWithin(reports.slider, 0.5, 0.02);
    expectWithin(reports.weather_db, 20 * Math.log10(reports.slider), 0.01);
  });

  test("after a drag, the key that flips the audio still does", () => {
    expect(reports.in_menu).toMatchObject({ isPaused: true, isCaptured: false, isStock: true });
  });

  test("the menu's buttons resume, go to an area and quit", () => {
    for (const state of [reports.resumed, reports.in_cave])
      expect(state).toMatchObject({ isPaused: false, isCaptured: true });
    expect(reports.place).toEqual([expect.closeTo(-14, 1), expect.closeTo(-26, 1)]);
    expect(reports).toMatchObject({ is_quitting: true, status: 0 });
  });
});
