import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { packSofa } from "../../../analysis/hrtf/pack.ts";
import { resourceText } from "../../../analysis/hrtf/resource.ts";
import { HEAD, measure, writeSofa } from "../../analysis/hrtf/sofa-file.ts";
import { earshot } from "../../cli/earshot.ts";
import { lagSeconds, shadowDb } from "../../dsp/measure.ts";
import { expectWithin } from "../../within.ts";
import { type Recording, recordScript } from "../godot.ts";

/** Unlike the built-in head in both. */
const CHILD = { ...HEAD, shadowDb: 16, lagSeconds: 0.0003 };
const folder = mkdtempSync(join(tmpdir(), "earshot-hrtf-"));
let recording: Recording;

beforeAll(async () => {
  const sofa = await writeSofa(join(folder, "own.sofa"), measure({ head: () => CHILD }));
  expect((await earshot(["hrtf", sofa])).status).toBe(0);
  writeFileSync(join(folder, "damaged.tres"), resourceText((await packSofa(sofa)).bytes.subarray(0, 9000)));
  vi.stubEnv("HRTF_FOLDER", folder);
  recording = await recordScript("mixer/hrtf");
});
afterAll(() => rmSync(folder, { recursive: true }));

test.each([-1, 1])("a source on side %i is heard through the head of the SOFA file", (side) => {
  const [own, builtIn] = ["own", "built-in"].map((name) => recording.take(`${name}_${side}`));
  expectWithin(shadowDb(own, 1500), side * CHILD.shadowDb, 1);
  expectWithin(lagSeconds(own), side * CHILD.lagSeconds, 4e-5);
  expectWithin(lagSeconds(builtIn), side * 0.0007, 1e-4);
});

test("a damaged resource gives one message, and the built-in head", () => {
  expect(recording.complaints).toEqual([expect.stringMatching(/damaged\.tres, which is damaged/)]);
  const [damaged, builtIn] = ["damaged", "built-in"].map((name) => recording.take(`${name}_1`));
  expectWithin(shadowDb(damaged, 1500), shadowDb(builtIn, 1500), 0.1);
  expect(lagSeconds(damaged)).toBe(lagSeconds(builtIn));
});
