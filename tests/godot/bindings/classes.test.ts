import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon, buildTarget } from "../../../support/build/cmake.ts";
import { runScript } from "../godot.ts";

beforeAll(buildAddon);

test("a script error is logged once with its TypeScript file and line, and the game goes on", async () => {
  const library = await buildTarget("faulty-script.so");
  const { reports, complaints, log, status } = await runScript("bindings/faults", { library });
  const lines = readFileSync(join(import.meta.dirname, "../faulty-main.ts"), "utf8").split("\n");
  for (const message of ["failed in a method", "failed in frame"]) {
    const line = 1 + lines.findIndex((text) => text.includes(message));
    expect(log).toMatch(new RegExp(`${message}.*\\n.*tests/godot/faulty-main\\.ts:${line}\\)`));
  }
  expect(complaints, log).toHaveLength(3);
  expect(reports).toMatchObject({ "round-trip": [true, true], failed: [0, 0, 0] });
  expect(reports.frames).toBeGreaterThan(5);
  expect(status).toBe(0);
});

describe("the classes", () => {
  let outcome: Awaited<ReturnType<typeof runScript>>;
  beforeAll(async () => {
    outcome = await runScript("bindings/classes");
  });

  test("the player has the stock one's members and defaults, but for those that physics replaces", () => {
    const { stock, earshot } = outcome.reports;
    const isKept = (name: string) => !/attenuation_filter|doppler_tracking|area_mask|playback_type/i.test(name);
    const kept = (members: object) => Object.fromEntries(Object.entries(members).filter(([name]) => isKept(name)));
    expect(earshot.properties).toMatchObject(kept(stock.properties));
    expect(earshot.constants).toEqual(kept(stock.constants));
    expect(earshot.methods).toEqual(expect.arrayContaining(stock.methods.filter(isKept)));
    expect(earshot.signals).toEqual(stock.signals);
  });

  test("it autoplays, pauses, seeks, finishes and stops as the stock one does", () => {
    expect(outcome.reports["earshot-life"]).toHaveLength(8);
    expect(outcome.reports["earshot-life"]).toEqual(outcome.reports["stock-life"]);
  });

  test("a saved scene loads whole, on a thread", () => {
    expect(outcome.reports.loaded).toEqual({
      volume_db: -7.5,
      model: 2,
      stream: "AudioStreamWAV",
      absorption: 0.5,
      // The preset's octaves went when its bands were changed, and the bands of scattering follow its octaves.
      absorption_octaves: [],
      scattering: 0.375,
      scattering_octaves: [0.125, 0.25, 0.25, 0.5, 0.5, 0.75, 1],
      thickness: 0.04,
    });
  });

  test("a still scene is read from its colliders, and then neither traced nor solved", () => {
    const [before, after] = outcome.reports.still;
    expect(after).toMatchObject({ bodies: 6, triangles: 72, pieces: 1, ray_batches: before.ray_batches });
  });

  test("quitting in mid-sound is clean", () => {
    expect(outcome.complaints, outcome.log).toEqual([]);
    expect(outcome.status).toBe(0);
  });
});

test("bad input gets one warning that names the node, the value and the cure, and play goes on", async () => {
  const { complaints, reports, log } = await runScript("bindings/bad_input");
  const expected = [
    /Stage\/Door: earshot_material "wod" is no preset\. Did you mean "wood"\?/,
    /Stage\/Numbered: earshot_material must be an EarshotMaterial/,
    /Stage\/Sponge: the absorption of its EarshotMaterial is 1\.5.*Using 1\./,
    /earshot\/output\/mode cannot be "headphone"\. Did you mean "headphones"\?/,
    /earshot\/air\/humidity_percent is 250.*Using 100\./,
    /Stage\/Radio: pitch_scale cannot be 0\. It must be above 0\./,
    /cannot play outside the scene tree/,
    /earshot\/materials\/map must be a Dictionary, not "wood"\. Using \{\}\./,
    ...["query_path", "get_openness", "get_enclosure"].map(
      (name) => new RegExp(`${name} was given a point that is not finite`),
    ),
    /set_music_layer: the level of "" cannot be NaN/,
  ];
  for (const pattern of expected)
    expect(
      complaints.filter((line) => pattern.test(line)),
      `${pattern}\n${log}`,
    ).toHaveLength(1);
  expect(complaints, log).toHaveLength(expected.length);
  expect(reports.nowhere).toEqual([{}, 0, 0]);
  expect(reports.after).toEqual({ playing: true, pitch: 1, bodies: 3 });
});
