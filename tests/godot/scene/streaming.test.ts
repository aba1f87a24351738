import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { type Outcome, runScript } from "../godot.ts";

let outcome: Outcome;
beforeAll(async () => {
  await buildAddon();
  outcome = await runScript("scene/streaming");
  expect(outcome.complaints, outcome.log).toEqual([]);
});

test.for([
  "a loop that comes with it",
  "a one-shot that comes with it",
  "a loop whose chunk is replaced",
  "a loop whose chunk is reparented",
])("a streamed chunk never lets through %s", (take) => {
  const { reports } = outcome;
  expect(reports.open).toBeGreaterThan(-20);
  expect(reports[take]).toBeLessThan(reports.open - 35);
});

test("a loop that has waited for its chunk is then heard through the walls", () => {
  expect(outcome.reports["a loop that comes with it"]).toBeGreaterThan(outcome.reports.silence + 20);
});

test("what is left is the last chunk and the ground, traced", () => {
  expect(outcome.reports).toMatchObject({ bodies: 2007, late: "traced" });
});
