// Sound that must find its way, or that moves: the test scenes and their own bounds, in real Godot.
import { beforeAll, describe, expect, test } from "vitest";
import { recordRuns } from "../../../analysis/capture/record.ts";
import { loadScenario } from "../../../analysis/scenario/load.ts";
import { pairsOf } from "../../../analysis/scenario/scenario.ts";
import { testSceneFile } from "../../../analysis/scenario/test-scenes.ts";
import { frozenAt } from "../../../analysis/scenario/timeline.ts";
import { peakAmplitude, sliceAudio, subtractAudio } from "../../../analysis/signal/audio.ts";
import { toneRun } from "../../../analysis/validation/checks/tone-run.ts";
import { buildAddon } from "../../../support/build/cmake.ts";
import { expectWithinBounds } from "./bounds.ts";

beforeAll(buildAddon);

// Godot runs in processes of its own, so these share the cores.
describe.concurrent("within its bounds:", () => {
  // The three walks and the cave are left to `npm run validate`: their references take minutes.
  test.for([
    ["door", "a door at 0, 10, 40 and 100 % open"],
    ["furniture", "a room empty and furnished"],
    ["hall-door", "a hall heard from a dead corridor"],
    ["club", "a closed club from the street"],
    ["steady-tone", "no click in walks, swings, teleports and swaps"],
    ["walls", "a wall of double thickness, two walls, and one built twice"],
    ["screen", "a screen, and the border of its shadow"],
    ["sealed", "rooms sealed by doubled walls and T-junctions"],
    ["tunnel", "a tunnel with three corners, built in play"],
    ["doppler", "a tone that passes, and one that is followed"],
    ["bad-places", "sources and listeners in walls, at one point and at NaN"],
    ["firefight", "a crowd, layers and versions, slow motion, pause and music"],
  ] as const)("%s: %s", async ([name]) => {
    await expectWithinBounds(loadScenario(testSceneFile(name)));
  });
});

describe.concurrent("a swap that makes no click does change the sound", () => {
  const SWAP_SECONDS = 0.6;
  const scenario = loadScenario(testSceneFile("steady-tone"));
  const swapsAway = scenario.settings.filter(({ values }) =>
    Object.values(values).every((value) => value !== true && value !== "traced"),
  );

  test.for(swapsAway)("$values at $atSeconds s", async ({ atSeconds, values }) => {
    const still = frozenAt(scenario, atSeconds - 0.01);
    const swapped = { ...still, settings: [...still.settings, { atSeconds: SWAP_SECONDS, values }] };
    const run = toneRun(still, pairsOf(still)[0], { hz: 1000, seconds: 1.5 });
    const [before] = (await recordRuns(still, [run])).whole;
    const [after] = (await recordRuns(swapped, [run])).whole;
    const change = subtractAudio(after, before);
    expect(peakAmplitude(sliceAudio(change, 0, SWAP_SECONDS * change.rateHz))).toBe(0);
    expect(peakAmplitude(change)).toBeGreaterThan(0.01 * peakAmplitude(before));
  });
});
