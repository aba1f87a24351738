// A source in a small room off a hall sends rays of its own, which are connected to the listener's in the hall.
import { expect, test } from "vitest";
import { mean } from "../../../analysis/signal/series.ts";
import { airAbsorption } from "../../../ts/acoustics/direct/air-absorption.ts";
import { TIERS } from "../../../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../../../ts/shared/materials.ts";
import { energyDb, SimulationFixture, type Triple } from "../fixture.ts";
import { Traced } from "./traced.ts";

const IN_HALL: Triple = [20, 1.6, 6];
const IN_ROOM: Triple = [33.5, 1.3, 8.8];
const rms = (errors: number[]) => Math.sqrt(mean(errors.map((error) => error ** 2)));

function roomOffHall(listener: Triple, tier: keyof typeof TIERS): SimulationFixture {
  const fixture = new SimulationFixture({ ...airAbsorption(20, 50), quality: TIERS[tier] });
  fixture.room([0, 0, 0], [30, 10, 20], PRESETS.stone, ["x+"]);
  fixture.wallWithDoor([30, 0, 0], [30.2, 10, 20], [9.5, 10.5], 2, PRESETS.stone);
  fixture.room([30.4, 0, 8], [34.4, 2.7, 11.5], PRESETS.generic, ["x-"]);
  fixture.listener = listener;
  return fixture;
}

/** Each from a full cache of new rays, a tick after its start. */
function shotsOf(fixture: SimulationFixture, source: Triple, count: number): Traced[] {
  return Array.from({ length: count }, () => {
    fixture.frontEnd.cutListener();
    fixture.tick(48);
    const heard = fixture.play(source);
    fixture.tick();
    const traced = new Traced(fixture, heard);
    fixture.frontEnd.end(heard.id);
    return traced;
  });
}

test("the tail is the same with the ends swapped, where the detector in the hall finds it", () => {
  const connected = shotsOf(roomOffHall(IN_HALL, "high"), IN_ROOM, 3);
  const detected = shotsOf(roomOffHall(IN_ROOM, "high"), IN_HALL, 3);
  for (const octave of [0, 3, 5]) {
    for (const [from, to] of [
      [0.15, 0.5],
      [0.5, Infinity],
    ]) {
      const [found, expected] = [connected, detected].map((shots) =>
        mean(shots.map((shot) => shot.energy(from, to, octave))),
      );
      expect(Math.abs(energyDb(found / expected)), `octave ${octave} from ${from} s`).toBeLessThan(0.7);
    }
  }
});

test("with both ends in the room, the decay at the low tier is alike from shot to shot", () => {
  const shots = shotsOf(roomOffHall([32.5, 1.6, 9.6], "low"), IN_ROOM, 12);
  const errors = [0, 3, 5].flatMap((octave) => {
    const decays = shots.map((shot) => shot.decay(octave));
    return decays.map((seconds) => seconds / mean(decays) - 1);
  });
  expect(rms(errors)).toBeLessThan(0.08);
});
