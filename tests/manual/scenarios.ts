// Reads a sample as a scenario.
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect } from "vitest";
import { openScenarioText } from "../../analysis/capture/open-scenario.ts";
import { type Sample, samplesBefore } from "./pages.ts";

const DOOR = {
  type: "box",
  name: "door",
  min: [4, 0, 0.5],
  size: [0.05, 2, 0.9],
  material: "wood",
  hinge: [4, 0, 0.5],
};

const isWhole = (code: string) => code.trimStart().startsWith("{");

/** A fragment is some keys more for the page's first scenario, in a room that has a door. */
function wholeScenario(sample: Sample): string {
  if (isWhole(sample.code)) return sample.code;
  const first = parse(samplesBefore(sample).find(({ code }) => isWhole(code))?.code ?? "");
  const room = JSON.stringify({ ...first, geometry: [...first.geometry, DOOR] });
  return `${room.slice(0, -1)},\n${sample.code}}`;
}

/** It stands in a folder beside the game's. */
export async function readScenario(sample: Sample, project: string): Promise<void> {
  const { pieces } = await openScenarioText(wholeScenario(sample), join(project, "../work/sample.json"));
  expect(pieces).not.toHaveLength(0);
}
