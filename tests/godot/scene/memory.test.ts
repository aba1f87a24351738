import { expect, test } from "vitest";
import { buildAddon, buildTarget } from "../../../support/build/cmake.ts";
import { LevelMemory } from "../../../ts/godot/scene/level-memory.ts";
import { recordScript, runScript } from "../godot.ts";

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

test("chunks and sounds that come and go leave nothing behind, and no garbage", async () => {
  const library = await buildTarget("heap-counts.so");
  const { reports, complaints, log } = await recordScript("scene/leftovers", { library, simulatedSlowness: 1 });
  expect(complaints, log).toEqual([]);
  const { before, after, chunks, busiest } = reports;
  expect(busiest.triangles).toBeGreaterThan(2000);
  expect(busiest.voices).toBeGreaterThanOrEqual(5);
  // QuickJS searches for cycles only when its own heap has grown, and knows nothing of the meshes that they hold.
  expect(reports.garbage).toBe(0);
  expect(after.objects).toBe(before.objects);
  for (const heap of ["main", "simulation"]) expect(after[heap] - before[heap], heap).toBeLessThan(chunks);
});

/** How often memory is given back to the system, for a level that has these sizes for 2 s each. */
function returnsFor(sizes: [entries: number, triangles: number][]): number {
  let returns = 0;
  const memory = new LevelMemory({ expectHeap() {}, returnMemory: () => returns++ });
  for (let frame = 0; frame < 20 * sizes.length; frame++)
    memory.follow(frame / 10, ...sizes[Math.floor(frame / 20)], () => false);
  return returns;
}

test("a level that streams at a steady size keeps its freed memory for the next chunk", () => {
  expect(returnsFor(Array.from({ length: 200 }, (_, turn) => (turn % 2 ? [1450, 46_000] : [1250, 39_000])))).toBe(0);
});

test("memory goes back once after a large build, and once when a level has gone a chunk at a time", () => {
  expect(returnsFor([0, 500_000, 500_000, 500_000].map((triangles) => [1, triangles]))).toBe(1);
  expect(returnsFor([5000, 4000, 3000, 2000, 1000, 0, 0].map((entries) => [entries, 0]))).toBe(1);
});
