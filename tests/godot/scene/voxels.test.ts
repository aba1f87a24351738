import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { type Outcome, runScript } from "../godot.ts";

let outcome: Outcome;
beforeAll(async () => {
  await buildAddon();
  outcome = await runScript("scene/voxels");
});

const LOSSES_DB = {
  empty: 0,
  "one cell": 30,
  "two cells": 36,
  "material edited": 36,
  unmapped: 20,
  "by name": 30 + 20 * Math.log10(0.25 / 0.006),
  none: 0,
  "colour of an object": 30,
  "uploaded colours": 30,
  "uploaded ids": 20,
  "after refusals": 30,
  stretched: 36,
  "moved away": 0,
  "left out": 0,
  probe: 30,
  "out of the tree": 0,
  back: 30,
  carved: 0,
};

test.for(Object.entries(LOSSES_DB))("%s takes %f dB", ([label, lossDb]) => {
  expect(outcome.reports[label], outcome.log).toBeCloseTo(lossDb, 0);
});

test("a game can ask what sound makes of a cell", () => {
  expect(outcome.reports).toMatchObject({ filled: 256, lookups: [true, 1, 0, -1], cell: "(8, 8, 0)" });
});

test("bad input is refused by name, and nothing else is complained of", () => {
  expect(outcome.reports.refusals).toEqual([false, false, false, true, true]);
  expect(outcome.complaints).toEqual(
    [
      /Cave: upload is refused: the size 1024 × 1024 × 1024 is too large/,
      /Cave: upload is refused: the cells have the wrong length: 16 × 16 × 4 is 1024, and there are 256/,
      /Cave: upload is refused: the cells must be a PackedByteArray/,
      /Cave: table is refused: the material of entry 1: "glas" is no preset. Did you mean "glass"/,
      /Cave: table is refused: entry 1 has no int as its id and no Color as its color, but "7"/,
      /Cave: fill_box is refused: a cell holds an int of 32 bits or a Color, not rock/,
      /Cave: cell_size is refused/,
    ].map((cause) => expect.stringMatching(cause)),
  );
});
