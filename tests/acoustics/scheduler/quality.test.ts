import { describe, expect, test } from "vitest";
import { sum } from "../../../analysis/signal/series.ts";
import { Governor, TIERS, type Tier } from "../../../ts/acoustics/scheduler/quality.ts";
import { energyDb, type HeardSource, material, SimulationFixture, TICK_SECONDS, type Triple } from "../fixture.ts";

/** Returns the tier after each tick. */
function govern(seconds: number, tickMsOf: (tier: Tier, now: number) => number, isPressed = (_now: number) => false) {
  const governor = new Governor();
  const tiers: Tier[] = [];
  for (let now = 0; now < seconds; now += TICK_SECONDS) {
    governor.observe({ seconds: now, tickMs: tickMsOf(governor.tier, now), hasAudioPressure: isPressed(now) });
    tiers.push(governor.tier);
  }
  return { changes: governor.changes, at: (when: number) => tiers[Math.round(when / TICK_SECONDS)] };
}

describe("the governor", () => {
  test("starts low, and climbs only after sustained calm", () => {
    const { at, changes } = govern(60, () => 5);
    expect([at(0), at(1.5), at(3), at(5), changes]).toEqual(["low", "low", "medium", "high", 2]);
    expect(govern(60, () => 20).changes).toBe(0);
  });

  test("sheds one tier at the second tick over 40 ms", () => {
    const { at } = govern(11, (tier, now) => (now > 9.99 && tier === "high" ? 41 : 5));
    expect([at(10), at(10.05), at(10.9)]).toEqual(["high", "medium", "medium"]);
  });

  test("keeps the highest tier through a slow tick every few seconds", () => {
    const { at, changes } = govern(300, (_, now) => (Math.round(now / TICK_SECONDS) % 70 === 69 ? 200 : 5));
    expect([at(10), at(299), changes]).toEqual(["high", "high", 2]);
  });

  test("sheds on audio pressure that lasts, and not on a moment's", () => {
    const pressedFor = (seconds: number) =>
      govern(
        12,
        () => 5,
        (now) => now > 10 && now < 10 + seconds,
      ).at(11.5);
    expect([pressedFor(0.5), pressedFor(1.3)]).toEqual(["high", "medium"]);
  });

  test.for([3, 7, 10, 14, 19, 30, 45])("rests where the lowest tier takes %i ms, and each next twice that", (lowMs) => {
    const cost = { low: lowMs, medium: 2 * lowMs, high: 4 * lowMs };
    expect(govern(600, (tier, now) => cost[tier] * (1 + 0.2 * Math.sin(7 * now))).changes).toBeLessThanOrEqual(2);
  });

  test("tries a tier that keeps failing ever less often", () => {
    const changesIn = (seconds: number) => govern(seconds, (tier) => (tier === "low" ? 5 : 50)).changes;
    expect(changesIn(1200) - changesIn(600)).toBeLessThanOrEqual(8);
  });
});

describe.for<[string, Triple, Triple]>([
  ["a small room", [4, 2.6, 3], [0.1, 0.15, 0.2]],
  ["a corridor", [30, 3, 2.4], [0.06, 0.08, 0.12]],
  ["a hall", [30, 8, 20], [0.08, 0.09, 0.12]],
])("in %s", ([, size, absorption]) => {
  test("the lowest and highest tiers agree within 1 dB and 7 % of decay", () => {
    // The mean of eight pairs, as in every bound on decay.
    const [low, high] = [TIERS.low, TIERS.high].map((quality) =>
      [0.2, 0.25, 0.3, 0.35].flatMap((place) => {
        const fixture = new SimulationFixture({ quality });
        fixture.room([0, 0, 0], size, material(absorption, 0.3));
        fixture.listener = [place * size[0], 1.6, 0.4 * size[2]];
        return [0.7, 0.8].map((other) => fixture.settled([other * size[0], 1.2, 0.7 * size[2]]));
      }),
    );
    const ratioOf = (figure: (heard: HeardSource) => number) => sum(low.map(figure)) / sum(high.map(figure));
    for (const band of [0, 1, 2]) {
      const levelDb = energyDb(ratioOf((heard) => heard.reflectedEnergy(band)));
      const decayPercent = 100 * (ratioOf((heard) => heard.decay(band)) - 1);
      console.info(`band ${band}: ${levelDb.toFixed(2)} dB, ${decayPercent.toFixed(1)} %`);
      expect(Math.abs(levelDb)).toBeLessThan(1);
      expect(Math.abs(decayPercent)).toBeLessThan(7);
    }
  });
});

test("a crowd takes turns, and ends up as each would sound with no crowd", () => {
  const places = Array.from({ length: 40 }, (_, index): Triple => [1 + 0.4 * index, 1.5, 1 + (index % 7)]);
  const [crowded, free] = [8, 1000].map((sourcesPerTick) => {
    const fixture = new SimulationFixture({ quality: { ...TIERS.high, sourcesPerTick } });
    fixture.room([0, 0, 0], [18, 4, 9], material(0.2, 0.3));
    fixture.listener = [2, 1.7, 4.5];
    const heard = places.map((place) => fixture.play(place));
    fixture.listener = [14, 1.7, 3.5];
    for (let ticks = 0, solved = 1; solved > 0; ticks++) {
      solved = fixture.tick();
      expect(solved).toBeLessThanOrEqual(sourcesPerTick);
      expect(ticks).toBeLessThan(400);
    }
    return heard;
  });
  for (const [index, heard] of crowded.entries()) {
    expect(heard.directDb(1)).toBeCloseTo(free[index].directDb(1), 3);
    expect(Math.abs(energyDb(heard.reflectedEnergy(1) / free[index].reflectedEnergy(1)))).toBeLessThan(0.5);
  }
});
