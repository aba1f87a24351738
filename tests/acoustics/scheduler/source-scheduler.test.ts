import { expect, test } from "vitest";
import { TIERS, type Tier } from "../../../ts/acoustics/scheduler/quality.ts";
import { TapTable } from "../../../ts/shared/layouts.ts";
import { DEAD, SimulationFixture, type Triple, turnedAboutY } from "../fixture.ts";

/** 63 loud sources round the listener, and a quiet one at `far`. */
function crowdWith(tier: Tier, far: Triple, build: (fixture: SimulationFixture) => void = () => {}) {
  const fixture = new SimulationFixture({ quality: TIERS[tier] });
  fixture.tickSeconds = 1 / TIERS[tier].tickHz;
  build(fixture);
  for (let index = 0; index < 63; index++) fixture.play([3 * Math.sin(index), 0, 3 * Math.cos(index)]);
  const quiet = fixture.play(far);
  const walk = (ticks = 1) => {
    for (let tick = 0; tick < ticks; tick++) {
      fixture.listener = [0, 0.1 * fixture.seconds, 0];
      fixture.tick();
    }
  };
  const ticksUntilTurn = () => {
    const { table } = quiet;
    let ticks = 0;
    for (; quiet.table === table && ticks < 100; ticks++) walk();
    return ticks;
  };
  walk(30);
  ticksUntilTurn();
  return { fixture, quiet, ticksUntilTurn };
}

test.each([
  ["low", 0.9],
  ["medium", 0.6],
  ["high", 0.3],
] as const)(
  "at the %s tier, the quietest of 64 waits at most %f s, and its delays coast for longer",
  (tier, seconds) => {
    const { fixture, quiet, ticksUntilTurn } = crowdWith(tier, [100, 0, 0]);
    for (let turn = 0; turn < 5; turn++) {
      expect(quiet.table[TapTable.coastSeconds]).toBeGreaterThan(seconds);
      expect(ticksUntilTurn() * fixture.tickSeconds).toBeLessThan(seconds + 1e-6);
    }
  },
);

test("a quiet source that goes out of sight does not wait for its turn", () => {
  const { fixture, quiet, ticksUntilTurn } = crowdWith("low", [100, 0, 0], (level) =>
    level.box([99, -50, 0.2], [99.5, 50, 50], DEAD),
  );
  fixture.move(quiet, [100, 0, 0.4]);
  expect(ticksUntilTurn()).toBeLessThanOrEqual(2);
});

test.each([
  ["a door", 0, 2],
  ["a body in the open", -3, 9],
])("%s, which moves beside a hidden source's line, has it solved", (_, aside, mostTicks) => {
  let move = () => {};
  const { ticksUntilTurn } = crowdWith("low", [20, 0, 0], (fixture) => {
    fixture.wallWithDoor([10, -1, -50], [10.2, 50, 50], [5, 6], 1, DEAD);
    const poseAt = (degrees: number) => turnedAboutY(degrees, [10.1 + aside, 0, 6]);
    const leaf = fixture.box([-0.02, -1, -1], [0.02, 1, 0], DEAD, { movingRadiusMetres: 1.5, transform: poseAt(0) });
    move = () => fixture.geometry.move(leaf, poseAt(2));
  });
  move();
  const ticks = ticksUntilTurn();
  expect(ticks).toBeLessThanOrEqual(mostTicks);
  expect(ticks).toBeGreaterThan(mostTicks / 2 - 1);
});
