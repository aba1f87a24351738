import { expect, test } from "vitest";
import { runScript, withoutLoadLeak } from "../godot.ts";

test("wherever Earshot runs the game's code or loads a file, the game may wait for a thread that needs Earshot", async () => {
  const { reports, complaints, status, log } = await runScript("runtime/threads");
  const places = [
    ...["earshot", "adopted"].flatMap((kind) => [`finished, ${kind}, waiting`, `finished, ${kind}, polling`]),
    ...["changed", "stream", "freed", "logged", "mapped"],
  ];
  expect(reports, log).toEqual({ ...Object.fromEntries(places.map((place) => [place, 0.25])), crossed: 250 });
  expect(withoutLoadLeak(complaints), log).toEqual([expect.stringContaining("is no preset")]);
  expect(status).toBe(0);
});
