import { beforeAll, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import {
  between,
  expectNearZero,
  levelDb,
  onsetOf,
  powerDb,
  type Recording,
  recordScript,
  SILENCE_DB,
} from "../godot.ts";

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("adoption/adoption");
  expect(movie.complaints, movie.log).toEqual([]);
});

const dbOf = (take: string) => levelDb(movie.take(take));
const tailDb = (take: string) => {
  const audio = movie.take(take);
  const onsetSeconds = onsetOf(audio) / audio.rateHz;
  return powerDb(between(audio, onsetSeconds + 0.2, onsetSeconds + 1.2));
};

test.for(["first", "subclass", "from-physics-signal", "spawned-and-freed", "opted-in", "no-node"])(
  "it sounds as an EarshotPlayer3D does: %s",
  (take) => {
    expectNearZero(`${take}, dB`, dbOf(take) - dbOf("earshot"), 0.5);
    expectNearZero(`${take}'s tail, dB`, tailDb(take) - tailDb("earshot"), 1.5);
  },
);

test("a player that opts out sounds as stock", () => {
  expect(tailDb("earshot")).toBeGreaterThan(SILENCE_DB + 20);
  expect([tailDb("stock"), tailDb("opted-out")]).toEqual([SILENCE_DB, SILENCE_DB]);
  expectNearZero("opted out, dB", dbOf("opted-out") - dbOf("stock"), 0.1);
});

test("the game sees only the values that it set, and its signals", () => {
  const [before, during] = movie.reports.states;
  expect(before).toHaveProperty("bus");
  expect(during).toEqual(before);
  expect(movie.reports).toMatchObject({ bus: "Quiet", is_freed: true });
});

test("a bus that is set in mid-sound is honoured, and so is the setting", () => {
  expectNearZero("on a bus at -12 dB", dbOf("radio-on-quiet") - dbOf("radio") + 12, 0.3);
  expectNearZero("given back, dB", dbOf("radio-given-back") - dbOf("radio-as-stock"), 0.1);
  expectNearZero("taken again, dB", dbOf("radio-taken-again") - dbOf("radio-on-quiet"), 1);
});

test("a sound with no node takes options, ends, and can be stopped", () => {
  expect(movie.reports["no-node-life"]).toEqual([true, true, false]);
  expectNearZero("a cap 6 dB lower, on a bus at -12 dB", dbOf("no-node-options") - dbOf("no-node") + 18, 0.1);
  expect(powerDb(movie.take("no-node-stopped"))).toBe(SILENCE_DB);
});

test("a flat player that opts in excites the room, on its own bus", () => {
  expect([tailDb("flat"), tailDb("flat-again")]).toEqual([SILENCE_DB, SILENCE_DB]);
  expect(tailDb("flat-exciting")).toBeGreaterThan(SILENCE_DB + 20);
  expect(dbOf("flat-exciting")).toBeGreaterThan(dbOf("flat"));
  expect(dbOf("flat-exciting")).toBeLessThan(dbOf("flat") + 6);
  expectNearZero("on a bus at -12 dB", dbOf("flat-on-quiet") - dbOf("flat-exciting") + 12, 0.5);
  expect(movie.reports["flat-bus"]).toBe("Quiet");
});
