import { expect, test } from "vitest";
import { BankError } from "../../ts/events/bank.ts";
import { parseJson } from "../../ts/events/json.ts";
import { seededRandom } from "../../ts/events/random.ts";
import { readBank } from "../../ts/events/read-bank.ts";
import { Rows } from "../../ts/events/rows.ts";
import { planPlay } from "../../ts/events/versions.ts";
import { isVolume, readVolumes, writeVolumes } from "../../ts/events/volume-file.ts";
import { load } from "./fixture.ts";

const good = () => ({
  version: 1,
  sounds: {
    shot: { versions: [{ layers: [{ stream: "crack" }, { sound: "tail", at: 0.1, full_at_openness: 1 }] }] },
    tail: { recordings: ["tail1", "tail2"], pitch_nudge: 1 },
  },
  rows: [
    { event: "step" },
    { event: "fire", name: "rifle", when: { weapon: ["rifle"], openness: [0, 1] }, sound: "shot", kind: "gunshot" },
  ],
  music: [{ name: "calm", layers: [{ stream: "pad", name: "pad" }] }],
});

function withValue(path: string, value: unknown): object {
  const bank = good();
  const keys = path.split(".");
  const holder = keys.slice(0, -1).reduce<object>((part, key) => Reflect.get(part, key), bank);
  Reflect.set(holder, keys[keys.length - 1], value);
  return bank;
}

test.for([
  [
    "sounds.tail.recordings.1",
    "lost.wav",
    /^row 2 \("rifle"\), sound "shot", version 1, layer 2, sound "tail", recording 2: the file lost.wav is missing/,
  ],
  [
    "sounds.tail.versions",
    [{ layers: [{ sound: "shot" }] }],
    /^row 2 \("rifle"\).*contains itself: shot → tail → shot/,
  ],
  ["rows.1.kind", "gunshoot", /^row 2 \("rifle"\), kind: "gunshoot" is unknown. Did you mean "gunshot"\?/],
  ["rows.0", { evnt: "step" }, /^row 1: there is no key "evnt". Did you mean "event"\?/],
  ["rows.0.volume", 3, /^row 1 \("step"\): there is no key "volume". Did you mean "volume_db"\?/],
  [
    "sounds.shot.versions.0.layers.0.att",
    1,
    /^sound "shot", version 1, layer 1: there is no key "att". Did you mean "at"\?/,
  ],
  ["rows.1.sound", "shoot", /^row 2 \("rifle"\): there is no sound "shoot". Did you mean "shot"\?/],
  ["rows.1.sound", "constructor", /there is no sound "constructor"/],
  ["rows.1.when.openness", [0.9, 0.1], /^row 2 \("rifle"\), when, openness: it must be a range/],
  ["rows.1.when.weapon", {}, /^row 2 \("rifle"\), when, weapon: that is no text/],
  ["rows.1.volume_db", "loud", /volume_db: "loud" is no number/],
  ["rows.1.unit_size", 0, /unit_size: 0 is under 0.001/],
  ["rows.0.event", undefined, /^row 1, event: it is missing/],
  ["sounds.spare", {}, /^sound "spare": it has neither recordings nor versions/],
  ["sounds.shot.versions.0.layers.0.sound", "tail", /layer 1: it needs either a stream or a sound/],
  ["music.1", good().music[0], /^track 2 \("calm"\): an earlier track has that name/],
  ["music.0.layers.0.stream", "lost.ogg", /^track 1 \("calm"\), layer 1 \("pad"\): the file lost.ogg is missing/],
  ["version", 2, /^version: 2 was made for a later Earshot/],
  ["version", undefined, /^version: it must be 1/],
] as const)("a bank whose %s is %j is refused, with the place named", ([path, value, message]) => {
  expect(() => readBank(withValue(path, value), load)).toThrow(message);
});

test("a sound that doubles at each level, or is nested without end, is refused", () => {
  const nested = (levels: number, copies: number) => ({
    version: 1,
    sounds: Object.fromEntries(
      Array.from({ length: levels }, (_, level) => [
        `s${level}`,
        level === 0
          ? { recordings: ["a"] }
          : { versions: [{ layers: Array(copies).fill({ sound: `s${level - 1}` }) }] },
      ]),
    ),
  });
  expect(() => readBank(nested(12, 2), load)).toThrow(/over 64 recordings/);
  expect(() => readBank(nested(20_000, 1), load)).toThrow(/nested over 16 deep/);
});

test("JSON may have comments, trailing commas and a byte order mark, and its faults have lines", () => {
  expect(parseJson('\uFEFF// A bank\r\n{"a": [1, {"__proto__": 2},],}')).toEqual(
    JSON.parse('{"a": [1, {"__proto__": 2}]}'),
  );
  expect(() => parseJson('{\n"a": 1,\n"a": 2}')).toThrow('line 3: the key "a" is there twice');
  expect(() => parseJson('{\n"a" 1}')).toThrow("line 2: this is not JSON (colon expected)");
  expect(() => parseJson("")).toThrow(SyntaxError);
  expect(() => parseJson("[".repeat(100_000))).toThrow("nested too deeply");
});

const PIECES = [
  "null",
  "true",
  "-1",
  "1e999",
  '""',
  '"shot"',
  '"__proto__"',
  "[]",
  "{}",
  "[[]]",
  ",",
  ":",
  '"',
  "\0",
  "}",
  "é",
];

function* mutations(text: string, seed: number): Generator<string> {
  const random = seededRandom(seed);
  const below = (count: number) => Math.floor(random() * count);
  for (let turn = 0; turn < 3000; turn++) {
    const tokens: string[] = text.match(/"[^"]*"|[\d.]+|\S/g) ?? [];
    for (let edits = 1 + below(2); edits > 0; edits--)
      tokens[below(tokens.length)] = [PIECES[below(PIECES.length)], tokens[below(tokens.length)], ""][below(3)];
    yield tokens.join("").slice(0, random() < 0.05 ? below(text.length) : undefined);
  }
}

test.for([1, 2, 3])("a fuzzed bank is refused in words, or plays (seed %i)", (seed) => {
  const counts = { played: 0, refused: 0 };
  for (const text of mutations(JSON.stringify(good()), seed)) {
    let bank: ReturnType<typeof readBank>;
    try {
      bank = readBank(parseJson(text), load);
    } catch (error) {
      const { stack, message } = error as Error;
      expect(error instanceof BankError || error instanceof SyntaxError, `${stack}\n${text}`).toBe(true);
      expect(message, text).not.toMatch(/undefined|\[object/);
      counts.refused += Number(error instanceof BankError);
      continue;
    }
    for (const row of bank.rows) {
      new Rows([bank]).find(row.event, { weapon: "rifle" }, () => 0.5);
      if (row.sound) expect(planPlay(row.sound, seededRandom(1)).cues.length, text).toBeGreaterThan(0);
    }
    counts.played++;
  }
  expect(Math.min(counts.played, counts.refused)).toBeGreaterThan(30);
});

const VOLUMES = new Map([
  ["sound", 0.5],
  ["music", 0],
  ["Stimmen ä", 1],
]);

test("volumes are read as they were written, and a bad file says what is wrong", () => {
  expect(readVolumes(writeVolumes(VOLUMES))).toEqual(VOLUMES);
  expect(readVolumes('{"version": 1, "volumes": {"sound": 7}}')).toBe('"sound" is not a number from 0 to 1');
  expect(readVolumes('{"version": 2, "volumes": {}}')).toBe("its version is not 1");
  expect(readVolumes("[]")).toBe('it has no "volumes"');
});

test.for([1, 2, 3])("a fuzzed file of volumes gives a reason, or volumes from 0 to 1 (seed %i)", (seed) => {
  const results = [...mutations(writeVolumes(VOLUMES), seed)].map(readVolumes);
  const read = results.filter((result) => typeof result !== "string");
  expect(read.flatMap((volumes) => [...volumes.values()]).every(isVolume)).toBe(true);
  expect(Math.min(read.length, results.length - read.length)).toBeGreaterThan(30);
});
