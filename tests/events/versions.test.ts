import { expect, test } from "vitest";
import { seededRandom } from "../../ts/events/random.ts";
import { gainAtOpenness, planPlay } from "../../ts/events/versions.ts";
import { bankOf } from "./fixture.ts";

const STILL = { pitch_nudge: 0, volume_nudge_db: 0 };

function plays(sounds: object, count: number, seed = 1) {
  const { sound } = bankOf({ sounds, rows: [{ event: "e", sound: "main" }] }).rows[0];
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => planPlay(sound as never, random));
}

test.for([2, 3, 7])("in 10,000 plays of %i versions none follows itself, and all are used about equally", (count) => {
  const recordings = Array.from({ length: count }, (_, index) => `take${index}`);
  const heard = plays({ main: { recordings } }, 10_000).map(({ cues }) => cues[0].recording.stream);
  expect(heard.filter((name, index) => name === heard[index - 1])).toEqual([]);
  for (const name of recordings)
    expect(Math.abs((heard.filter((other) => other === name).length * count) / 10_000 - 1)).toBeLessThan(0.1);
});

test("a lone version repeats, nudged within its reach, and a seed repeats its plays", () => {
  const sounds = { main: { recordings: ["only"], pitch_nudge: 2, volume_nudge_db: 3 } };
  const cues = plays(sounds, 2000).map((play) => play.cues[0]);
  const semitones = cues.map(({ pitch }) => 12 * Math.log2(pitch));
  const decibels = cues.map(({ gain }) => 20 * Math.log10(gain));
  expect([Math.min(...semitones), Math.max(...semitones)]).toEqual([expect.closeTo(-2, 1), expect.closeTo(2, 1)]);
  expect([Math.min(...decibels), Math.max(...decibels)]).toEqual([expect.closeTo(-3, 1), expect.closeTo(3, 1)]);
  expect(plays(sounds, 5, 7)).toEqual(plays(sounds, 5, 7));
  expect(plays(sounds, 5, 7)).not.toEqual(plays(sounds, 5, 8));
});

test("layers, chains and nested sounds are laid out in time", () => {
  const layers = [
    { stream: "crack-0.1" },
    { sound: "body", at: 0.02, volume_db: -20, pitch_scale: 2 },
    { stream: "tail-2", after_previous: true, at: 0.5 },
  ];
  const body = {
    versions: [{ layers: [{ stream: "thud-0.4" }, { stream: "ring-1", after_previous: true }] }],
    ...STILL,
  };
  const [{ cues, seconds }] = plays({ main: { versions: [{ layers }], ...STILL }, body }, 1);
  expect(cues.map(({ recording, atSeconds, gain, pitch }) => [recording.stream, atSeconds, gain, pitch])).toEqual([
    ["crack-0.1", 0, 1, 1],
    ["thud-0.4", 0.02, expect.closeTo(0.1), 2],
    ["ring-1", expect.closeTo(0.22), expect.closeTo(0.1), 2],
    ["tail-2", expect.closeTo(1.22), 1, 1],
  ]);
  expect(seconds).toBeCloseTo(3.22);
});

test("a nudge of pitch moves no offset", () => {
  const layers = [{ stream: "a" }, { stream: "b", at: 0.25 }];
  for (const { cues } of plays({ main: { versions: [{ layers }], pitch_nudge: 3 } }, 20))
    expect(cues[1].atSeconds).toBe(0.25);
});

test("a layer fades by openness, either way, and so does a sound within it", () => {
  const layers = [
    { sound: "tail", silent_at_openness: 0.2, full_at_openness: 0.6 },
    { stream: "indoors", silent_at_openness: 1, full_at_openness: 0 },
    { stream: "always" },
  ];
  const [{ cues }] = plays({ main: { versions: [{ layers }], ...STILL }, tail: { recordings: ["t"], ...STILL } }, 1);
  const gainsAt = (openness: number) => cues.map((cue) => Number(gainAtOpenness(cue, openness).toFixed(6)));
  expect([0, 0.4, 1].map(gainsAt)).toEqual([
    [0, 1, 1],
    [0.5, 0.6, 1],
    [1, 0, 1],
  ]);
});
