import { expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { runScript } from "../godot.ts";

/** The rays that are kept round the listener, whatever the level. */
const RAYS_MB = 45;

test("the memory of half a million triangles goes back when they do", async () => {
  await buildAddon();
  const { reports, complaints, log } = await runScript("scene/memory", { userArgs: [`${RAYS_MB}`] });
  expect(complaints, log).toEqual([]);
  expect(reports.triangles).toBe(500_000);
  expect(reports.added).toBeGreaterThan(1.5 * RAYS_MB);
  expect(reports.kept).toBeLessThanOrEqual(RAYS_MB);
});
