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

test.each(["baseline", "avx2"])("the widest instruction set and %s agree to 70 dB", async (name) => {
  const args = ["--import", "tsx", join(root, "tests/dsp/busy-scene.ts")];
  const printed = await runChecked(process.execPath, args, { cwd: root, env: { EARSHOT_SIMD: name } });
  const narrow: { instructionSet: number; samples: number[] } = JSON.parse(printed);
  const widest = renderBusyScene();
  expect(narrow.instructionSet).toBe(Math.min(Number(name === "avx2"), native.instructionSet()));
  expect(energyDb(widest.map((sample, i) => sample - narrow.samples[i])) - energyDb(widest)).toBeLessThan(-70);
});
