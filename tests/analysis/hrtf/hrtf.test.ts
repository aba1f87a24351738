import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Direction, sphereDirections } from "../../../analysis/hrtf/directions.ts";
import { packSofa } from "../../../analysis/hrtf/pack.ts";
import { earshot } from "../../cli/earshot.ts";
import { AHEAD, LEFT, RIGHT, Rig } from "../../dsp/fixture.ts";
import { amplitudeToDb, lagSeconds, shadowDb, transformAt } from "../../dsp/measure.ts";
import { expectWithin } from "../../within.ts";
import { scratchFolder } from "../support.ts";
import {
  azimuthDegrees,
  cartesian,
  DIRECTIONS,
  HEAD,
  type Head,
  measure,
  rows,
  type Session,
  type Sofa,
  writeSofa,
} from "./sofa-file.ts";

const folder = scratchFolder();
let files = 0;
const newPath = () => join(folder, `${files++}.sofa`);
const pack = async (sofa: Sofa) => packSofa(await writeSofa(newPath(), sofa));

function altered(change: (variables: Sofa["variables"], attributes: Sofa["attributes"]) => unknown): Sofa {
  const sofa = measure();
  change(sofa.variables, sofa.attributes);
  return sofa;
}

function expectSide(rig: Rig, direction: Direction, head: Head, [db, seconds]: number[]): void {
  const heard = rig.shoot({ taps: [{ direction, ownHrir: true }] });
  expectWithin(shadowDb(heard, 2500), direction[0] * head.shadowDb, db, `shadow from ${direction}`);
  expectWithin(lagSeconds(heard), direction[0] * head.lagSeconds, seconds, `lag from ${direction}`);
}

function expectHead(hrtf: Uint8Array, head = HEAD): void {
  const rig = new Rig({ mode: "headphones", hrtf });
  for (const direction of [RIGHT, LEFT, AHEAD]) expectSide(rig, direction, head, [0.7, 3e-5]);
  const [ahead, behind] = [-1, 1].map(
    (z) => transformAt(rig.shoot({ taps: [{ direction: [0, 0, z], ownHrir: true }] }), 2500).size,
  );
  expectWithin(amplitudeToDb(ahead / behind), 2 * head.frontDb, 0.7, "ahead against behind");
}

describe("the renderer plays the head that was measured", () => {
  const ring = Array.from(
    { length: 12 },
    (_, i): Direction => [Math.sin((i * Math.PI) / 6), 0, Math.cos((i * Math.PI) / 6)],
  );

  test.each<[string, Session]>([
    ["at 48 kHz", {}],
    ["at 8 kHz", { rateHz: 8000, seconds: 0.008, onsetSeconds: () => 0.003 }],
    ["at 44.1 kHz", { rateHz: 44100 }],
    ["at 50 kHz", { rateHz: 50000 }],
    ["at 192 kHz", { rateHz: 192000 }],
    ["in long responses that begin late", { seconds: 0.1, onsetSeconds: () => 0.06 }],
    ["with a recorder whose latency varies", { seconds: 0.02, onsetSeconds: (i) => 0.002 + 0.0013 * (i % 11) }],
    ["with its lags in Data.Delay, and 16 frames a response", { hasDelaysApart: true, seconds: 16 / 48000 }],
    ["on the right side alone", { directions: DIRECTIONS.filter(([x]) => x >= 0) }],
  ])("%s", async (_, session) => {
    expectHead((await pack(measure(session))).bytes);
  });

  test.each<[string, Parameters<typeof altered>[0]]>([
    [
      "with cartesian positions round a head that is not at the origin",
      (variables) => {
        const positions = DIRECTIONS.map((to) => cartesian(to).map((metres) => 2 * metres + 1));
        variables.SourcePosition = rows(positions, { Type: "Cartesian", Units: "meter" });
        variables.ListenerPosition = rows([[1, 1, 1]]);
      },
    ],
    [
      "with angles in radians",
      (variables) => {
        const positions = DIRECTIONS.map((to) => [(azimuthDegrees(to) * Math.PI) / 180, Math.asin(to[1]), 1]);
        variables.SourcePosition = rows(positions, { Units: "radian, radian, metre" });
      },
    ],
    [
      "in single precision, with a whole number for a rate and no Data.Delay",
      (variables) => {
        variables["Data.IR"].data = Float32Array.from(variables["Data.IR"].data);
        variables["Data.SamplingRate"].data = Int32Array.of(48000);
        delete variables["Data.Delay"];
      },
    ],
  ])("%s", async (_, change) => {
    expectHead((await pack(altered(change))).bytes);
  });

  test("on a turntable before one loudspeaker", async () => {
    const sofa = measure({ directions: ring });
    sofa.variables.SourcePosition = rows([[0, 0, 2]], { Type: "spherical" });
    sofa.variables.ListenerView = rows(
      ring.map((to) => [-azimuthDegrees(to), 0, 1]),
      { Type: "spherical" },
    );
    sofa.variables.ListenerUp = rows([[0, 0, 1]]);
    expectHead((await pack(sofa)).bytes);
  });

  test.each([0.09, -0.09])("with the right ear first, and a first receiver at y = %f", async (y) => {
    const sofa = measure({ isRightFirst: true });
    sofa.variables.ReceiverPosition.data = Float64Array.of(0, y, 0, 0, -y, 0);
    const { bytes, notes } = await pack(sofa);
    expectHead(bytes);
    expect(notes).toEqual([expect.stringContaining("taken as the right one")]);
  });

  test("at the farthest of several distances", async () => {
    const isNear = (i: number) => i < DIRECTIONS.length;
    const { bytes, notes } = await pack(
      measure({
        directions: [...DIRECTIONS, ...DIRECTIONS],
        metres: (i) => (isNear(i) ? 0.25 : 1.2),
        head: (i) => (isNear(i) ? { ...HEAD, shadowDb: 25 } : HEAD),
      }),
    );
    expectHead(bytes);
    expect(notes).toEqual(["Of 2 distances, 1.2 m is used."]);
  });

  test("from more directions than anyone can tell apart", async () => {
    const { bytes, usedDirections } = await pack(measure({ directions: sphereDirections(5000) }));
    expectHead(bytes);
    expect(usedDirections).toBeLessThanOrEqual(2000);
  });

  test("with some measurements lost", async () => {
    const { bytes, notes } = await pack(
      altered(({ "Data.IR": { data, shape }, SourcePosition }) => {
        const stride = 2 * shape[2];
        data[20 * stride] = Number.NaN;
        data[30 * stride] = 9.97e36;
        data.fill(0, 40 * stride, 41 * stride);
        SourcePosition.data[3 * 50] = Number.NaN;
      }),
    );
    expectHead(bytes);
    expect(notes).toEqual([expect.stringContaining("4 of 204")]);
  });

  test("and for a giant, the longest lag that it can", async () => {
    const { bytes } = await pack(measure({ head: () => ({ ...HEAD, lagSeconds: 0.00105 }) }));
    expectHead(bytes, { ...HEAD, lagSeconds: 0.00098 });
  });

  test.each<[string, Direction[], number]>([
    ["nothing below the horizon", DIRECTIONS.filter(([, y]) => y >= 0), 0.46],
    ["twelve directions on the horizon", ring, 0.91],
  ])("and with %s, what is missing keeps its side", async (_, directions, share) => {
    const { bytes, filledShare } = await pack(measure({ directions }));
    expectWithin(filledShare, share, 0.05);
    const rig = new Rig({ mode: "headphones", hrtf: bytes });
    for (const direction of sphereDirections(30)) expectSide(rig, direction, HEAD, [2, 1e-4]);
  });
});

describe("refused by name", () => {
  test.each<[string, Parameters<typeof altered>[0]]>([
    ["convention SimpleFreeFieldHRTF", (_, file) => Object.assign(file, { SOFAConventions: "SimpleFreeFieldHRTF" })],
    ["lacks SOFAConventions", (_, file) => delete file.SOFAConventions],
    ["lacks Data.IR", (variables) => delete variables["Data.IR"]],
    ["lacks SourcePosition", (variables) => delete variables.SourcePosition],
    ["Data.IR is 204 × 4 × 96", (variables) => Object.assign(variables["Data.IR"], { shape: [204, 4, 96] })],
    ["SourcePosition is 3 × 204", (variables) => Object.assign(variables.SourcePosition, { shape: [3, 204] })],
    ['of type "polar"', (variables) => Object.assign(variables.SourcePosition, { attributes: { Type: "polar" } })],
    ["Data.Delay has 3 values", (variables) => Object.assign(variables, { "Data.Delay": rows([[0, 0, 0]]) })],
    ["Data.SamplingRate is 44.1", (variables) => variables["Data.SamplingRate"].data.fill(44.1)],
    ["Data.SamplingRate is NaN", (variables) => variables["Data.SamplingRate"].data.fill(Number.NaN)],
    ["204 of 204 measurements", (variables) => variables["Data.IR"].data.fill(Number.NaN)],
    ["covers too little", (variables) => variables.SourcePosition.data.fill(0)],
  ])("%s", async (message, change) => {
    await expect(pack(altered(change))).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringContaining(message),
    });
  });

  test.each<[string, (whole: Buffer) => Buffer | string]>([
    ["is empty", () => ""],
    ["does not begin as HDF5", () => "azimuth,elevation\n"],
    ["web page", () => "<!DOCTYPE html><title>Sign in</title>"],
    ["cut short", (whole) => whole.subarray(0, whole.length / 2)],
    ["damaged", (whole) => whole.fill(0xff, 8, 200)],
  ])("%s", async (message, spoil) => {
    const path = await writeSofa(newPath(), measure());
    writeFileSync(path, spoil(readFileSync(path)));
    await expect(packSofa(path)).rejects.toMatchObject({
      name: "UserError",
      message: expect.stringContaining(message),
    });
  });
});

describe("earshot hrtf", () => {
  test("writes the resource beside the file, and with --json prints nothing else", async () => {
    const path = await writeSofa(join(folder, "my ears é.sofa"), measure());
    const { status, stdout } = await earshot(["hrtf", path, "--json"]);
    expect(status).toBe(0);
    const out = join(folder, "my ears é.tres");
    expect(JSON.parse(stdout)).toMatchObject({ out, rate_hz: 48000, directions: 204, notes: [] });
    const [, base64] = readFileSync(out, "utf8").split('PackedByteArray("');
    expectHead(new Uint8Array(Buffer.from(base64, "base64")));
  });

  test("bad input exits with 2, says why in one line, and writes nothing", async () => {
    const [whole, cut] = [await writeSofa(newPath(), measure()), newPath()];
    writeFileSync(cut, readFileSync(whole).subarray(0, 5000));
    const out = join(folder, "refused.tres");
    const cases: [string[], string][] = [
      [[cut, "--out", out], "cut short"],
      [[newPath(), "--out", out], "no such file"],
      [[whole, "--out", whole], "has to end in .tres"],
    ];
    for (const [args, message] of cases) {
      const { status, stdout, output } = await earshot(["hrtf", ...args, "--json"]);
      expect([status, stdout]).toEqual([2, ""]);
      expect(output.trim().split("\n")).toEqual([expect.stringContaining(message)]);
    }
    expect(existsSync(out)).toBe(false);
  });
});
