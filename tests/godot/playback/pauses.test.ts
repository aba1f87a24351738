import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { between, expectNearZero, levelDb, onsetOf, powerDb, type Recording, recordScript } from "../godot.ts";

let movie: Recording;
beforeAll(async () => {
  await buildAddon();
  movie = await recordScript("playback/pauses", { framesPerSecond: 60 });
  expect(movie.complaints, movie.log).toEqual([]);
});

/** The power of a tone of amplitude 0.1 at its `unit_size`, on both channels. */
const TONE_POWER = 0.1 ** 2 / 2;

/** How much of the steady tone is missing from a take. */
function missingMs(label: string): number {
  const take = between(movie.take(label), 0, 0.3);
  return 1000 * (0.3 - 10 ** (levelDb(take) / 10) / TONE_POWER / take.rateHz);
}

describe.each(["earshot", "adopted"])("%s players", (kind) => {
  describe.each(["tree", "stream", "disabled"])("in a long pause (%s)", (how) => {
    test("hold no voice and no bus", () => {
      const { voices, buses } = movie.reports[`${kind}/${how}/long/holds`];
      expect(voices).toBe(0);
      // Master and its output bus, and two inlets kept ready.
      expect(buses).toBeLessThanOrEqual(4);
    });

    test("go on as after a short one", () => {
      const [short, long] = ["short", "long"].map((length) => missingMs(`${kind}/${how}/${length}`));
      // A mixer's block is 11 ms. An EarshotPlayer3D also stands still until the next physics step, and loses nothing.
      expect(long - short).toBeLessThan(kind === "adopted" ? 11 : 11 + 1000 / 60);
    });
  });

  test.for(["in-flight", "after"])("keep the sound that is on its way through a pause of the tree: %s", (when) => {
    expectNearZero("dB", powerDb(movie.take(`${kind}/far/${when}`)) - powerDb(movie.take(`${kind}/far/before`)), 0.5);
  });
});

describe("30 flat players that excite the room", () => {
  test.for(["flat", "flat/again", "flat/paused"])("hold no voice while silent, and share one bus: %s", (when) => {
    const { voices, buses } = movie.reports[`${when}/holds`];
    expect(voices).toBe(0);
    expect(buses).toBeLessThanOrEqual(5);
  });

  test.for(["played", "fed"])("give the room the whole of 5 ms that ends their silence: %s", (how) => {
    const [answer, usual] = ["idle", "awake"].map((turn) => {
      const take = movie.take(`flat/${how}/${turn}`);
      return levelDb(between(take, onsetOf(take) / take.rateHz + 0.007));
    });
    expect(usual).toBeGreaterThan(-40);
    expectNearZero("dB", answer - usual, 0.5);
  });
});
