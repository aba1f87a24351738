import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../support/paths.ts";
import { runChecked } from "../../support/process.ts";
import { renderBusyScene } from "./busy-scene.ts";
import { native } from "./fixture.ts";
import { energyDb } from "./measure.ts";

test("the same scene gives the same samples", () => {
  expect(renderBusyScene()).toEqual(renderBusyScene());
});

test.runIf(native.usesAvx2())("both instruction sets agree to 70 dB", async () => {
  const args = ["--import", "tsx", join(root, "tests/dsp/busy-scene.ts")];
  const printed = await runChecked(process.execPath, args, { cwd: root, env: { EARSHOT_SIMD: "baseline" } });
  const baseline: { usesAvx2: number; samples: number[] } = JSON.parse(printed);
  const avx2 = renderBusyScene();
  expect(baseline.usesAvx2).toBe(0);
  expect(energyDb(avx2.map((sample, i) => sample - baseline.samples[i])) - energyDb(avx2)).toBeLessThan(-70);
});
