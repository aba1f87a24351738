import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { defineScenario, loadScenario, parseScenario } from "../../../analysis/scenario/load.ts";
import { toThreeBands } from "../../../analysis/scenario/materials.ts";
import { type Piece, pairsOf, selectPairs } from "../../../analysis/scenario/scenario.ts";
import { SPACES, testSceneFile } from "../../../analysis/scenario/test-scenes.ts";
import { sum } from "../../../analysis/signal/series.ts";
import { MIN_PAIRS, withEnoughPairs } from "../../../analysis/validation/enough-pairs.ts";
import { dataDir } from "../../../support/paths.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { hasData, scratchFolder } from "../support.ts";

const folder = scratchFolder();
const spots = { sources: { a: [1, 1, 1] }, receivers: { b: [2, 1.5, 2] } };
const VALID = `{
  "geometry": [
    { "type": "room", "min": [0, 0, 0], "size": [4, 3, 5], "material": "tile" }
  ],
  "materials": { "rug": { "absorption": [0.1, 0.4, 0.6] } },
  "sources": { "a": [1, 1, 1] },
  "receivers": { "b": [2, 1.5, 2] }
}`;

const volumeOf = (piece: Piece) =>
  piece.kind === "box" ? piece.max.reduce((volume, value, axis) => volume * (value - piece.min[axis]), 1) : 0;

test.for(SPACES)("%s has enough pairs for a bound", (name) => {
  expect(pairsOf(loadScenario(testSceneFile(name))).length).toBeGreaterThanOrEqual(MIN_PAIRS);
});

test.skipIf(!hasData).for([
  ["seminar", 10],
  ["coupled", 4],
] as const)("the measured room %s is a scenario", ([name, pairs]) => {
  const scenario = loadScenario(join(dataDir, "rooms", name, "room.json"));
  expect(pairsOf(scenario)).toHaveLength(pairs);
  expect(scenario.receivers[0].position[1]).toBeCloseTo(1.23, 1);
});

describe("an error names the file, the line and the cure", () => {
  test.for([
    ['"sources"', '"sorces"', 'room.json:6: sorces: unknown key. Did you mean "sources"?'],
    ['"size"', '"sise"', 'room.json:3: geometry[0].sise: unknown key. Did you mean "size"?'],
    ['"absorption"', '"absorbtion"', 'room.json:5: materials.rug.absorbtion: unknown key. Did you mean "absorption"?'],
    ['"tile"', '"tiles"', 'room.json:3: geometry[0].material: "tiles" is no material or preset. Did you mean "tile"?'],
    ['"tile"', '"constructor"', '"constructor" is no material or preset'],
    ['"type": "room"', '"type": "rom"', 'room.json:3: geometry[0].type: "rom" is no type. Did you mean "room"?'],
    ["0.4,", "40,", /room.json:5: materials.rug.absorption\[1\]: .*<=1/],
    ["0.4,", "", "room.json:5: materials.rug.absorption: 2 values; give [low, mid, high]"],
    ["[4, 3, 5]", "[4, -3, 5]", /room.json:3: geometry\[0\].size\[1\]: .*>0/],
    ["[1, 1, 1]", "[1, 1]", "room.json:6: sources.a: expected [x, y, z]"],
    ["[1, 1, 1]", "[1, -0.1, 1]", "room.json:6: sources.a: it lies in or on a solid."],
    ["[1, 1, 1]", "[2, 1.5, 2]", 'room.json:7: receivers.b: it is within 0.01 m of the source "a".'],
    ['"a": [1, 1, 1]', "", "room.json:6: sources: give at least one"],
    ['"sources": { "a": [1, 1, 1] },', "", "room.json:1: sources: missing"],
    ['"sources"', '"receivers"', 'room.json:7: the key "receivers" is given twice.'],
    ['"sources"', '"version": 2, "sources"', "room.json:6: version: this Earshot reads version 1 only"],
    ["  ],", "  ]", "room.json:5: not valid JSON: comma expected."],
    ['"tile"', '"tile", "openings": [{ "min": [1, 1, 1], "size": [1, 1, 1] }]', "openings[0]: it cuts no side"],
    [VALID, "", "room.json:1: not valid JSON"],
  ] as const)("%s as %s", ([right, wrong, message]) => {
    expect(() => parseScenario(VALID.replace(right, wrong), "room.json")).toThrow(message);
  });

  test.for([
    [{ "a bb": { T30_s: [1, 1] } }, 'measured.a bb: "a bb" is no source and receiver. Did you mean "a b"?'],
    [{ "a b": { T30_s: [1, 1], C80_db: [1, 1] } }, '"C80_db" is no figure. Did you mean "C80_dB"?'],
    [{ "a b": { T30_s: [1] } }, "expected a number or null for each of the 2 bands_hz"],
    [{ "a b": { T30_s: [1, null] } }, "it bounds T30_s, which no pair has from 500 to 2000 Hz"],
  ] as const)("measurements that a check would pass over (%#)", ([measured, message]) => {
    const checks = [{ type: "measured" as const, within: { T30_s: 10 } }];
    expect(() => defineScenario({ geometry: [], ...spots, bands_hz: [125, 500], measured, checks })).toThrow(message);
  });

  test("an unknown source", () => {
    const scenario = loadScenario(testSceneFile("hall"));
    expect(() => selectPairs(scenario, { source: "stag" })).toThrow('hall has no source "stag". Did you mean "stage"?');
  });
});

test("a byte order mark, UTF-16, CRLF, comments and trailing commas change nothing", () => {
  const file = join(folder, "room.json");
  const untidy = `\ufeff// A room\n${VALID.replace('"tile" }', '"tile", /* walls */ },')}`.replaceAll("\n", "\r\n");
  for (const encoding of ["utf8", "utf16le"] as const) {
    writeFileSync(file, untidy, encoding);
    expect(loadScenario(file)).toEqual(parseScenario(VALID, file));
  }
});

describe("geometry", () => {
  const room = { type: "room" as const, min: [0, 0, 0], size: [4, 3, 5], wall_thickness: 0.5 };

  test("a room's boxes fill its shell once, less the openings", () => {
    const openings = [{ min: [1, 1, -1], size: [2, 1, 1.5] }];
    const { pieces } = defineScenario({ geometry: [{ ...room, openings }], ...spots });
    expect(sum(pieces.map(volumeOf))).toBeCloseTo(5 * 4 * 6 - 4 * 3 * 5 - 2 * 1 * 0.5, 9);
  });

  test("no side reaches past one that is left out", () => {
    const { pieces } = defineScenario({ geometry: [{ ...room, faces: { ceiling: "none" } }], ...spots });
    expect(sum(pieces.map(volumeOf))).toBeCloseTo(5 * 3.5 * 6 - 4 * 3 * 5, 9);
  });

  test("with z up, the floor lies under z and a turn about z is about Godot's y", () => {
    const geometry = [{ ...room, faces: { floor: "carpet" } }];
    const { pieces, placement } = defineScenario({ up: "z", turn_degrees: [0, 0, 90], geometry, ...spots });
    expect(pieces[0]).toEqual({ kind: "box", min: [-0.5, -0.5, -3.5], max: [4.5, 0, 0.5], material: PRESETS.carpet });
    const turned = new Vector3(1, 0, 0).applyQuaternion(new Quaternion(...placement.rotation));
    expect(turned.distanceTo(new Vector3(0, 0, -1))).toBeLessThan(1e-12);
  });

  const withMesh = (obj: string) => {
    writeFileSync(join(folder, "mesh.obj"), obj);
    return parseScenario(JSON.stringify({ geometry: "mesh.obj", ...spots }), join(folder, "room.json"));
  };
  const square = "v 0 0 0\r\nv 4 0 0\r\nv 4 0 4\r\nv 0 0 4\r\n";

  test("an OBJ's quads and negative indices become triangles of its materials", () => {
    expect(withMesh(`${square}usemtl wood\nf 1 2 3 4\nusemtl glass\nf -1 -2 -3\n`).pieces).toEqual([
      { kind: "mesh", material: PRESETS.wood, corners: [0, 0, 0, 4, 0, 0, 4, 0, 4, 0, 0, 0, 4, 0, 4, 0, 0, 4] },
      { kind: "mesh", material: PRESETS.glass, corners: [0, 0, 4, 4, 0, 4, 4, 0, 0] },
    ]);
  });

  test.for([
    [`${square}usemtl wod\nf 1 2 3\n`, '"wod" in mesh.obj is no material or preset. Did you mean "wood"?'],
    [`${square}f 1 2 9\n`, "a face names a vertex that is missing"],
    [square, "it has no faces"],
  ])("a faulty OBJ is refused (%#)", ([obj, message]) => {
    expect(() => withMesh(obj)).toThrow(message);
  });
});

test("an octave counts in each band by the part of the band that it covers", () => {
  const [low, mid, high] = toThreeBands([0, 1, 0, 0, 0, 0.5], [125, 250, 500, 1000, 2000, 4000]);
  expect(low).toBeCloseTo(0.5 / Math.log2(250 / 60), 9);
  expect(mid).toBeCloseTo(0.5 / Math.log2(2500 / 250), 9);
  expect(high).toBeCloseTo((0.5 * 1.5) / Math.log2(8000 / 2500), 9);
});

test("one position becomes eight distinct pairs, all on its side of a near wall", () => {
  const pairs = pairsOf(withEnoughPairs(parseScenario(VALID.replace("[2, 1.5, 2]", "[3.9, 1.5, 2]"), "room.json")));
  expect(new Set(pairs.map(({ receiver }) => receiver.position.join())).size).toBe(MIN_PAIRS);
  expect(Math.max(...pairs.map(({ receiver }) => receiver.position[0]))).toBeLessThan(4);
});
