// Earshot in real Godot against the reference tracer.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { captureScenario } from "../../../analysis/capture/capture.ts";
import { defineScenario, loadScenario } from "../../../analysis/scenario/load.ts";
import { withProbe } from "../../../analysis/scenario/probe-tier.ts";
import { selectPairs } from "../../../analysis/scenario/scenario.ts";
import { SPACES, testSceneFile } from "../../../analysis/scenario/test-scenes.ts";
import { peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { earshot } from "../../cli/earshot.ts";
import { scratchFolder } from "../support.ts";
import { expectWithinBounds } from "./bounds.ts";

const folder = scratchFolder();
const rangeInput = (name: (typeof SPACES)[number]) => JSON.parse(readFileSync(testSceneFile(name), "utf8"));

beforeAll(buildAddon);

// Godot runs in processes of its own, so these share the cores.
test.concurrent.for(SPACES)("%s is within its bounds, in omni mode, on headphones and by the probe", async (name) => {
  await expectWithinBounds(loadScenario(testSceneFile(name)), { takes: ["omni", "headphones"] });
  await expectWithinBounds(withProbe(loadScenario(testSceneFile(name))));
});

describe.concurrent("the same bounds hold", () => {
  test("turned about all three axes and 2 km from the origin", async () => {
    const placement = { turn_degrees: [12, 37, -21], offset: [1500, 40, -1330] };
    await expectWithinBounds(defineScenario({ ...rangeInput("window-room"), ...placement }), { takes: ["omni"] });
  });

  test("in a room of another size and other materials, at 44.1 kHz", async () => {
    const scenario = defineScenario({
      geometry: [
        {
          type: "room",
          min: [0, 0, 0],
          size: [11, 4.5, 7],
          material: "drywall",
          faces: { floor: "wood", east: "curtain" },
        },
        { type: "box", min: [5, 0, 0], size: [0.8, 4.5, 0.8], material: "stone" },
      ],
      air: { temperature_c: 8, humidity_percent: 30 },
      sources: { a: [2, 1.5, 2.4], b: [8.5, 2.2, 5.1] },
      receivers: { c: [4.5, 1.6, 4.4], d: [7.3, 1.2, 2.2], e: [1.8, 2.4, 5.3], f: [9.2, 1.7, 2.9] },
    });
    await expectWithinBounds(scenario, { takes: ["omni"], rateHz: 44100 });
  });

  test("in a slanted triangle mesh, at 96 kHz", async () => {
    const corners = ["0 0 0", "7 0 0", "6 0 5", "0 0 4", "0 3 0", "7 3.7 0", "6 3.6 5", "0 3 4"];
    const faces = ["1 2 3 4", "5 6 7 8", "1 2 6 5", "2 3 7 6", "3 4 8 7", "4 1 5 8"];
    const file = join(folder, "slanted.obj");
    writeFileSync(file, [...corners.map((at) => `v ${at}`), ...faces.map((face) => `f ${face}`)].join("\n"));
    const scenario = defineScenario({
      geometry: file,
      sources: { a: [1.2, 1.3, 1.1], b: [5.4, 2, 3.4] },
      receivers: { c: [3.1, 1.6, 2.2], d: [5.2, 1.2, 1.1], e: [1.3, 1.8, 3], f: [3.6, 2.1, 3.4] },
    });
    await expectWithinBounds(scenario, { takes: ["omni"], rateHz: 96000 });
  });
});

test("the same scenario captured twice gives identical samples", async () => {
  const scenario = selectPairs(loadScenario(testSceneFile("window-room")), { source: "desk" });
  const first = await captureScenario(scenario, { mode: "headphones" });
  const second = await captureScenario(scenario, { mode: "headphones" });
  for (const [i, { response }] of first.entries()) {
    expect(peakAmplitude(response)).toBeGreaterThan(0.01);
    expect(peakAmplitude(subtractAudio(response, second[i].response))).toBe(0);
  }
});

test("compare exits with 1 on a missed tolerance, and still writes its JSON and report", async () => {
  const [file, report] = [join(folder, "strict.json"), join(folder, "strict.html")];
  writeFileSync(file, JSON.stringify({ ...rangeInput("bathroom"), tolerances: { reflected_db: [1e-6, 1e-6, 1e-6] } }));
  const { status, stdout } = await earshot(["compare", file, "--takes", "omni", "--out", report, "--json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ passed: false, report, scenarios: [{ name: "strict" }] });
  expect(readFileSync(report, "utf8")).toContain("MISS");
});
