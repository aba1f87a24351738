import { beforeAll, describe, expect, test } from "vitest";
import { buildAddon } from "../../../support/build/cmake.ts";
import { vector, ZERO } from "../../../ts/acoustics/math/vector.ts";
import { shiftOf } from "../../../ts/godot/scene/shift-vote.ts";
import { between, levelDb, type Recording, recordScript } from "../godot.ts";

beforeAll(buildAddon);

async function record(how: string, metres: number, level: string): Promise<Recording> {
  const movie = await recordScript("scene/origin_shift", { userArgs: [how, `${metres}`, level] });
  expect(movie.complaints, movie.log).toEqual([]);
  return movie;
}

/** The energy of what differs, against that of the sound. */
function differenceDb(movie: Recording, still: Recording): number {
  const [heard, expected] = [movie.take("all"), still.take("all")];
  const channels = heard.channels.map((samples, channel) =>
    samples.map((sample, at) => sample - expected.channels[channel][at]),
  );
  return levelDb({ ...heard, channels }) - levelDb(expected);
}

describe("among rooms", () => {
  let still: Recording;
  beforeAll(async () => {
    still = await record("never", 0, "rooms");
    expect(still.reports.occlusion).toBeGreaterThan(60);
  });

  test.for(["root", "each"])("a shift by %s that floats hold exactly changes no sample", async (how) => {
    const movie = await record(how, 2048, "rooms");
    expect(differenceDb(movie, still)).toBeLessThan(-80);
    expect(movie.reports).toEqual(still.reports);
  });

  test("a shift that rounds every position changes no 0.1 s by 0.5 dB", async () => {
    const movie = await record("each", 1234.567, "rooms");
    for (let seconds = 1; seconds < 2.3; seconds += 0.1) {
      const [heard, expected] = [movie, still].map((it) => levelDb(between(it.take("all"), seconds, seconds + 0.1)));
      expect(Math.abs(heard - expected), `at ${seconds} s`).toBeLessThan(0.5);
    }
    expect(movie.reports.occlusion).toBeCloseTo(still.reports.occlusion, 1);
  });
});

test.for(["ground", "nothing"])("with only %s, a shift changes no sample", async (level) => {
  expect(differenceDb(await record("each", 2048, level), await record("never", 0, level))).toBeLessThan(-80);
});

describe("what counts as a shift", () => {
  const far = vector(500, 0, 0);
  const near = vector(0.1, 0, 0);
  const moves = (count: number, by: typeof far) => Array(count).fill({ by, toleranceMetres: 1e-3 });

  test.for([
    ["a level that moves under a listener who stays", moves(16, near), ZERO, near],
    ["a jump that leaves the sea behind", [...moves(1, ZERO), ...moves(6, far)], far, far],
    ["the listener's own teleport", moves(16, ZERO), far, undefined],
    ["a wall that is taken away", moves(1, far), ZERO, undefined],
    ["a lift of static bodies", moves(6, near), near, undefined],
    ["a cabin that is teleported through a level", [...moves(6, far), ...moves(10, ZERO)], far, undefined],
  ] as const)("%s", ([, all, listenerBy, expected]) => {
    expect(shiftOf([...all], listenerBy)).toEqual(expected);
  });
});
