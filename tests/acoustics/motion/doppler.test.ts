import { describe, expect, test } from "vitest";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { db, type HeardSource, SimulationFixture, TICK_SECONDS, type Triple } from "../fixture.ts";

const ADOPTED = { obeysDopplerTracking: true };
const cents = (rate: number) => Math.abs(1200 * Math.log2(1 - rate));

function openGround(tracksDoppler = false): SimulationFixture {
  const fixture = new SimulationFixture({ quality: { ...TIERS.high, rayShare: 1 / 32 } });
  fixture.box([-9000, -1, -9000], [9000, 0, 9000], PRESETS.concrete);
  fixture.tracksDoppler = tracksDoppler;
  return fixture;
}

/** The widest shifts of pitch, by the taps' rates and by how their delays move. A new key counts as endless. */
function shifts(fixture: SimulationFixture, heard: HeardSource, seconds: number, step: (seconds: number) => void) {
  const most = { direct: 0, reflections: 0 };
  for (const start = fixture.seconds; fixture.seconds < start + seconds; ) {
    const before = heard.taps;
    step(fixture.seconds + TICK_SECONDS - start);
    fixture.tick();
    for (const part of ["direct", "reflections"] as const) {
      for (const { key, delay, rate } of heard[part]) {
        const last = before.find((tap) => tap.key === key);
        const moved = last ? cents((delay - last.delay) / TICK_SECONDS) : part === "direct" ? Infinity : 0;
        most[part] = Math.max(most[part], cents(rate), moved);
      }
    }
  }
  return most;
}

const onBoom = (angle: number, x = 0): Triple => [x - 4 * Math.cos(angle), 2, 4 * Math.sin(angle)];
/** Half a turn and back, at up to 20 m/s. */
const swing = (seconds: number) => (Math.PI / 2) * (1 - Math.cos(3 * seconds));

describe("the listener's motion", () => {
  const swung = (traits: object, tracksDoppler: boolean) => {
    const fixture = openGround(tracksDoppler);
    fixture.listener = onBoom(0);
    const heard = fixture.settled([8, 1.6, 0], traits);
    return shifts(fixture, heard, 2, (seconds) => {
      fixture.listener = onBoom(swing(seconds));
    });
  };

  test("shifts an adopted player's pitch only while it is tracked, and another's always", () => {
    expect(swung(ADOPTED, false)).toEqual({ direct: 0, reflections: expect.toSatisfy((shift) => shift < 2) });
    expect(swung(ADOPTED, true).direct).toBeGreaterThan(80);
    expect(swung({}, false).direct).toBeGreaterThan(80);
  });

  test("leaves an adopted player alone in a swing so fast that it looks like a teleport", () => {
    const fixture = openGround();
    fixture.listener = onBoom(0);
    const heard = fixture.settled([8, 1.6, 0], ADOPTED);
    const { direct } = shifts(fixture, heard, 0.5, (seconds) => {
      fixture.listener = onBoom(swing(4 * seconds));
    });
    expect(direct).toBe(0);
  });

  test("resets nothing on a long way from an adopted player, whose level still falls", () => {
    const fixture = openGround();
    fixture.listener = [5, 2, 0];
    const heard = fixture.settled([0, 1, 0], ADOPTED);
    const { direct } = shifts(fixture, heard, 20, (seconds) => {
      fixture.listener = [5 + 2 * seconds ** 2, 2, 0];
    });
    expect(direct).toBe(0);
    expect(heard.directDb(1)).toBeCloseTo(-db(fixture.listener[0]), 1);
  });

  test("leaves a passing adopted player its own Doppler effect", () => {
    const fixture = openGround();
    fixture.listener = onBoom(0);
    const heard = fixture.play([-400, 2, 0], ADOPTED);
    for (let tick = 1; tick < 40; tick++) {
      const { delay } = heard.direct[0];
      fixture.listener = onBoom(swing(tick * TICK_SECONDS));
      fixture.move(heard, [-400 + 30 * tick * TICK_SECONDS, 2, 0]);
      fixture.tick();
      expect(heard.direct[0].rate).toBeCloseTo(-30 / 313, 3);
      if (tick > 1) expect((heard.direct[0].delay - delay) / TICK_SECONDS).toBeCloseTo(-30 / 313, 3);
    }
  });
});

describe.for([
  ["an adopted player", ADOPTED, false],
  ["an adopted player, with tracking", ADOPTED, true],
  ["an EarshotPlayer3D", {}, false],
] as [string, object, boolean][])("%s that travels with the listener", ([, traits, tracksDoppler]) => {
  /** Up to 300 m/s, and back to rest after 3 km. */
  const along = (seconds: number) => 1500 * (1 - Math.cos(Math.min(seconds / 5, Math.PI)));

  test("keeps its pitch and its level at any speed", () => {
    const fixture = openGround(tracksDoppler);
    fixture.listener = onBoom(0);
    const heard = fixture.settled([2, 2, 0], traits);
    const { direct } = shifts(fixture, heard, 17, (seconds) => {
      expect(heard.directDb(1)).toBeCloseTo(-db(6), 1);
      fixture.listener = onBoom(0, along(seconds));
      fixture.move(heard, [2 + along(seconds), 2, 0]);
    });
    expect(direct).toBeLessThan(0.01);
  });

  test("keeps its pitch while the camera swings round their body", () => {
    const fixture = openGround(tracksDoppler);
    fixture.listener = onBoom(0);
    const heard = fixture.settled([2, 1, 0], { ...traits, isAttachedToListener: true });
    const { direct } = shifts(fixture, heard, 4, (seconds) => {
      fixture.listener = onBoom(swing(seconds), 2 * seconds ** 2);
      fixture.move(heard, [2 + 2 * seconds ** 2, 1, 0]);
    });
    expect(direct).toBeLessThan(0.01);
  });

  test.for([10, 40, 120])("keeps its pitch as the first sound of a run, at %i m/s", (speed) => {
    const fixture = openGround(tracksDoppler);
    fixture.listener = [-6, 2, 0];
    const heard = fixture.play([0, 1, 0], traits);
    const { direct } = shifts(fixture, heard, 0.5, (seconds) => {
      fixture.listener = [speed * seconds - 6, 2, 0];
      fixture.move(heard, [speed * seconds, 1, 0]);
    });
    expect(direct).toBeLessThan(0.01);
  });

  const run = (seconds: number, from: number, to: number) => 7 * (Math.min(Math.max(seconds, from), to) - from);
  const routes: Record<string, (seconds: number) => number> = {
    "runs, stops, runs on and turns back": (seconds) => run(seconds, 0, 1.5) + run(seconds, 2, 3) - run(seconds, 4, 5),
    launches: (seconds) => 5 * seconds ** 2,
  };
  test.for(Object.keys(routes).flatMap((way) => [2, 8].map((rate) => [way, rate] as const)))(
    "keeps its pitch as it %s, before a camera smoothed at %i a second",
    ([way, rate]) => {
      const fixture = openGround(tracksDoppler);
      fixture.listener = [-5, 2, 0];
      const heard = fixture.settled([0, 1, 0], traits);
      const { direct } = shifts(fixture, heard, 7, (seconds) => {
        const [x, behind] = [routes[way](seconds), fixture.listener[0]];
        fixture.move(heard, [x, 1, 0]);
        fixture.listener = [behind + (1 - Math.exp(-rate * TICK_SECONDS)) * (x - 5 - behind), 2, 0];
      });
      expect(direct).toBeLessThan(0.01);
    },
  );

  test.for([2, 3, 8, 60])(
    "keeps its pitch before a camera that is a physics step late, smoothed at %i a second",
    (rate) => {
      const stepSeconds = TICK_SECONDS / 3;
      for (const isNew of [false, true]) {
        for (const phase of [0, 1, 2]) {
          const fixture = openGround(tracksDoppler);
          fixture.listener = [-5, 2, 0];
          const heard = isNew ? fixture.play([0, 1, 0], traits) : fixture.settled([0, 1, 0], traits);
          let [x, steps] = [0, 0];
          const { direct } = shifts(fixture, heard, 1, () => {
            for (let step = 0; step < 3; step++) {
              fixture.listener = [fixture.listener[0] + rate * stepSeconds * (x - 5 - fixture.listener[0]), 2, 0];
              x = run(++steps * stepSeconds, phase * stepSeconds, 0.6);
            }
            fixture.move(heard, [x, 1, 0]);
          });
          expect.soft(direct, `${isNew} ${phase}`).toBeLessThan(0.01);
        }
      }
    },
  );

  test.for([40, 100])("keeps its pitch through a switch to a far view at %i m/s", (speed) => {
    const fixture = openGround(tracksDoppler);
    fixture.listener = [-5, 2, 0];
    const heard = fixture.play([0, 1, 0], traits);
    const { direct } = shifts(fixture, heard, 2, (seconds) => {
      fixture.listener = [speed * seconds - (seconds < 1 ? 5 : 14), 2, 0];
      fixture.move(heard, [speed * seconds, 1, 0]);
    });
    expect(direct).toBeLessThan(0.01);
  });

  test("has its Doppler effect again a tick after a cut to the roadside", () => {
    const fixture = openGround(tracksDoppler);
    fixture.listener = [-5, 1, 0];
    const heard = fixture.play([0, 1, 0], traits);
    for (let tick = 1; tick <= 21; tick++) {
      fixture.listener = [tick < 20 ? 2 * tick - 5 : 60, 1, 0];
      fixture.move(heard, [2 * tick, 1, 0]);
      fixture.tick();
    }
    expect(heard.direct[0].rate).toBeCloseTo(-40 / 303, 4);
  });

  test("has its Doppler effect again once it leaves", () => {
    const fixture = openGround(tracksDoppler);
    fixture.listener = [0, 2, 0];
    const heard = fixture.settled([3, 2, 0], traits);
    shifts(fixture, heard, 4, (seconds) => {
      fixture.listener = [8 * Math.min(seconds, 2), 2, 0];
      fixture.move(heard, [3 + 8 * seconds, 2, 0]);
    });
    expect(heard.direct[0].rate).toBeCloseTo(8 / 351, 4);
  });
});

test("an adopted engine keeps its pitch, and so does its reflection off the road, before a camera that trails it", () => {
  const fixture = openGround();
  fixture.listener = [-5, 2, 0];
  const heard = fixture.settled([0, 1, 0], ADOPTED);
  const drive = (from: number) => (since: number) => {
    const x = 2.5 * (from + since) ** 2;
    fixture.move(heard, [x, 1, 0]);
    fixture.listener = [fixture.listener[0] + 0.3 * (x - 5 - fixture.listener[0]), 2, 0];
  };
  const start = fixture.seconds;
  expect(shifts(fixture, heard, 0.5, drive(0)).direct).toBeLessThan(10);
  const later = shifts(fixture, heard, 8, drive(fixture.seconds - start));
  expect(later.direct).toBe(0);
  expect(later.reflections).toBeLessThan(2);
});

test.for([
  ["sets off from a listener who stands", 7, () => 0],
  ["sets off from a listener who walks on", 7, (seconds: number) => 1.5 * seconds],
  ["overtakes a listener who starts to run", 30, (seconds: number) => 5 * Math.max(seconds - 0.5, 0)],
] as const)("an adopted player that %s has its whole Doppler effect", ([, speed, listenerAt]) => {
  const fixture = openGround();
  const follow = () => {
    fixture.listener = [listenerAt(fixture.seconds + TICK_SECONDS), 1, 0];
    fixture.tick();
  };
  for (let tick = 0; tick < 10; tick++) follow();
  const heard = fixture.play([5, 1, 0], ADOPTED);
  for (let tick = 1; tick < 20; tick++) {
    fixture.move(heard, [5 + speed * tick * TICK_SECONDS, 1, 0]);
    follow();
    expect(heard.direct[0].rate).toBeCloseTo(speed / (343 + speed), 4);
  }
});

test("a source that sets off by itself has its whole Doppler effect from its second tick", () => {
  const fixture = openGround();
  fixture.listener = [0, 1, 0];
  const heard = fixture.settled([5, 1, 0]);
  for (let tick = 1; tick < 20; tick++) {
    const { delay } = heard.direct[0];
    fixture.move(heard, [5 + 7 * tick * TICK_SECONDS, 1, 0]);
    fixture.tick();
    if (tick > 1) expect(heard.direct[0].rate).toBeCloseTo(7 / 350, 4);
    if (tick > 2) expect((heard.direct[0].delay - delay) / TICK_SECONDS).toBeCloseTo(7 / 350, 4);
  }
});
