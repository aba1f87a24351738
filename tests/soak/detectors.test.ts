import { describe, expect, test } from "vitest";
import { seededRandom } from "../../analysis/signal/random.ts";
import { DropoutDetector, PILOTS_HZ } from "../../tools/soak/dropouts.ts";
import { growthMb, MAX_GROWTH_MB } from "../../tools/soak/memory.ts";
import { StealLog } from "../../tools/soak/steal.ts";

const RATE_HZ = 48_000;

/** Two seconds of the pilots under louder tones and faint noise, with a gain that swings by 6 dB. */
function game(): number[] {
  const random = seededRandom(1);
  return Array.from({ length: 2 * RATE_HZ }, (_, frame) => {
    const tones = (all: number[]) => all.reduce((sum, hz) => sum + Math.sin((2 * Math.PI * hz * frame) / RATE_HZ), 0);
    return (0.75 + 0.25 * tones([3])) * (0.03 * tones(PILOTS_HZ) + 0.2 * tones([110, 1850]) + 0.002 * (random() - 0.5));
  });
}

/** In parts that no window divides. */
function dropoutsOf(samples: number[]) {
  const detector = new DropoutDetector(RATE_HZ);
  for (let at = 0; at < samples.length; at += 1000) detector.add(samples.slice(at, at + 1000));
  return detector.dropouts;
}

describe("the dropout detector", () => {
  const clean = game();
  const silence = (frames: number) => new Array<number>(frames).fill(0);
  const GLITCHES: Record<string, (at: number) => number[]> = {
    "a block that is played as silence": (at) => clean.toSpliced(at, 512, ...silence(512)),
    "a gap of 1 ms": (at) => clean.toSpliced(at, 48, ...silence(48)),
    "silence while the driver waits": (at) => clean.toSpliced(at, 0, ...silence(480)),
    "a block that is lost": (at) => clean.toSpliced(at, 512),
    "a block that is played twice": (at) => clean.toSpliced(at, 0, ...clean.slice(at - 512, at)),
    "one frame that is lost": (at) => clean.toSpliced(at, 1),
    "a sample that is no number": (at) => clean.with(at, Number.NaN),
  };

  test("finds nothing in a clean recording", () => expect(dropoutsOf(clean)).toEqual([]));

  test.for(Object.keys(GLITCHES))("finds %s, once and at its time", (name) => {
    for (let at = RATE_HZ; at < RATE_HZ + 128; at += 16) {
      const dropouts = dropoutsOf(GLITCHES[name](at));
      expect(dropouts, `at frame ${at}`).toHaveLength(1);
      expect(Math.abs(dropouts[0].fromSeconds - at / RATE_HZ)).toBeLessThan(0.01);
    }
  });

  test("takes a silent recording for one long dropout", () => {
    const [dropout, ...others] = dropoutsOf(silence(RATE_HZ));
    expect(others).toEqual([]);
    expect(dropout.untilSeconds - dropout.fromSeconds).toBeGreaterThan(0.99);
  });
});

test("a leak of 2 MB a minute is told from filling caches and from streaming", () => {
  const streamed = Array.from({ length: 1800 }, (_, second) => 300 + Math.min(second, 200) + 4 * (second % 13));
  expect(Math.abs(growthMb(streamed))).toBeLessThan(5);
  expect(growthMb(streamed.map((megabytes, second) => megabytes + second / 30))).toBeGreaterThan(MAX_GROWTH_MB);
});

test("time that a host takes is found at its moment, and not at others", () => {
  const steal = new StealLog();
  for (let tenth = 0; tenth <= 100; tenth++)
    steal.add(tenth / 10, `cpu  ${9 * tenth} 1 2 3 4 5 6 ${tenth > 50 ? 707 : 700} 0 0\ncpu0 1 1 1 1 1 1 1 1 0 0\n`);
  expect([2, 5, 8].map((seconds) => steal.millisecondsRound(seconds, seconds + 0.01))).toEqual([0, 70, 0]);
  expect(steal.millisecondsRound(0, 10)).toBe(70);
});
