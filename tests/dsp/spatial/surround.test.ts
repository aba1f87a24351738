import { describe, expect, test } from "vitest";
import { sphereDirections } from "../../../analysis/hrtf/directions.ts";
import { type Audio, peakAmplitude, subtractAudio } from "../../../analysis/signal/audio.ts";
import { indexOfMax } from "../../../analysis/signal/series.ts";
import { expectWithin } from "../../within.ts";
import { at, type Mode, RIGHT, Rig, type TableSpec, type Triple, turnedLeft } from "../fixture.ts";
import { artefactsDb, bandLevelsDb, between, energyDb } from "../measure.ts";

/** Godot's order of channels. */
const [FRONT_LEFT, FRONT_RIGHT, CENTRE, LFE, REAR_LEFT, REAR_RIGHT, SIDE_LEFT, SIDE_RIGHT] = [0, 1, 2, 3, 4, 5, 6, 7];
const MIRRORED = [FRONT_RIGHT, FRONT_LEFT, CENTRE, LFE, REAR_RIGHT, REAR_LEFT, SIDE_RIGHT, SIDE_LEFT];

/** Per speaker: the degrees to the right from which a sound belongs to it. */
const LAYOUTS: [Mode, Record<number, number>][] = [
  ["surround31", { [FRONT_LEFT]: -90, [FRONT_RIGHT]: 90, [CENTRE]: 0 }],
  ["surround51", { [FRONT_LEFT]: -30, [FRONT_RIGHT]: 30, [CENTRE]: 0, [REAR_LEFT]: -110, [REAR_RIGHT]: 110 }],
  [
    "surround71",
    {
      [FRONT_LEFT]: -30,
      [FRONT_RIGHT]: 30,
      [CENTRE]: 0,
      [REAR_LEFT]: -145,
      [REAR_RIGHT]: 145,
      [SIDE_LEFT]: -90,
      [SIDE_RIGHT]: 90,
    },
  ],
];
const REVERB = { slopes: [{ energy: 1, decaySeconds: 0.5 }] };

function toTheRight(degrees: number): Triple {
  return [Math.sin((degrees * Math.PI) / 180), 0, -Math.cos((degrees * Math.PI) / 180)];
}

const energiesOf = ({ channels }: Audio) => channels.map((channel) => 10 ** (energyDb(channel) / 10));

describe.each(LAYOUTS)("%s", (mode, speakers) => {
  const rig = new Rig({ mode, pairs: 4 });
  const stereo = new Rig({ mode: "speakers" });
  const shoot = (direction: Triple) => rig.shoot({ taps: [{ direction, ownHrir: true }] });

  test("a sound from a speaker's place is loudest in that speaker, and its mirror image in the mirrored one", () => {
    for (const [channel, degrees] of Object.entries(speakers)) {
      const energies = energiesOf(shoot(toTheRight(degrees)));
      expect(indexOfMax(energies), `${degrees}°`).toBe(Number(channel));
      const mirrored = energiesOf(shoot(toTheRight(-degrees)));
      for (const [i, energy] of energies.entries()) expectWithin(mirrored[MIRRORED[i]], energy, 1e-4);
    }
  });

  if (mode !== "surround31") {
    test("a sound that circles the head is heard moving on, and within 12° as far as the last speaker", () => {
      let before = -1;
      for (let degrees = 0; degrees <= 180; degrees += 5) {
        const energies = energiesOf(shoot(toTheRight(degrees)));
        // Gerzon's energy vector.
        const [x, z] = [0, 2].map((axis) =>
          Object.entries(speakers).reduce((sum, [i, place]) => sum + energies[Number(i)] * toTheRight(place)[axis], 0),
        );
        const heard = (Math.atan2(Math.abs(x), -z) * 180) / Math.PI;
        expect(heard).toBeGreaterThan(before);
        if (degrees <= speakers[REAR_RIGHT]) expectWithin(heard, degrees, 12);
        before = heard;
      }
    });
  }

  function expectAsLoudAsStereo(table: TableSpec, seconds: number, tolerancesDb: number[]): void {
    const [heard, wanted] = [rig, stereo].map((each) => bandLevelsDb(each.shoot(table, seconds)));
    for (const band of [0, 1, 2]) expectWithin(heard[band], wanted[band], tolerancesDb[band]);
  }

  test("a tap from any direction has the energy that it has on stereo speakers", () => {
    for (const direction of sphereDirections(40))
      expectAsLoudAsStereo({ taps: [{ direction, gain: [1, 0.5, 0.25] }] }, 0.1, [0.5, 0.5, 0.5]);
  });

  test.each([0, 0.7])("so has reverb with a directional share of %f", (directionalShare) => {
    expectAsLoudAsStereo({ late: { ...REVERB, direction: RIGHT, directionalShare } }, 1.5, [1, 0.5, 0.5]);
  });

  test("the LFE, and channels that have no speaker, stay silent", () => {
    const { channels } = rig.shoot({ taps: [{ direction: [1, 1, 1], gain: [1, 0, 0] }], late: REVERB }, 1.5);
    expect(channels.map((channel) => channel.some((sample) => sample !== 0))).toEqual(
      channels.map((_, i) => i in speakers),
    );
  });

  test("turning the head is the same as turning the world", () => {
    const turned = new Rig({ mode, pairs: 4, axes: turnedLeft(Math.PI / 2) }).shoot({ taps: [{}] });
    expect(
      peakAmplitude(subtractAudio(turned, new Rig({ mode, pairs: 4 }).shoot({ taps: [{ direction: RIGHT }] }))),
    ).toBeLessThan(1e-5);
  });

  test("the protection holds every channel within full scale", () => {
    for (const degrees of Object.values(speakers)) {
      const guarded = new Rig({ mode, pairs: 4, protection: true });
      guarded.play(guarded.tone(300, 0.3), { taps: [{ direction: toTheRight(degrees), gain: 20 }] });
      expectWithin(peakAmplitude(guarded.render(0.5)), 0.99, 0.01);
    }
  });
});

test.each<[Mode, Mode]>([
  ["headphones", "surround71"],
  ["surround71", "surround51"],
  ["surround51", "surround31"],
  ["surround31", "surround71"],
  ["surround71", "speakers"],
  ["surround51", "headphones"],
])("from %s to %s in play there is no click, and nothing of the first is left", (from, to) => {
  const hear = (first: Mode) => {
    const rig = new Rig({ mode: first, pairs: 4 });
    rig.play(rig.tone(1000, 2), { taps: [{ direction: toTheRight(120), gain: [0.2, 1, 0.5], ownHrir: true }] });
    return rig.render(
      1.2,
      at(0.6, () => rig.listen({ mode: to })),
    );
  };
  const switched = hear(from);
  expect(artefactsDb(between(switched, 0.2, 1.2), 1000)).toBeLessThan(-60);
  expect(peakAmplitude(between(subtractAudio(switched, hear(to)), 0.8, 1.2))).toBeLessThan(1e-4);
});

test("a sound that ended in stereo leaves nothing in the rear for the next change to surround", () => {
  const rig = new Rig({ mode: "surround71", pairs: 4 });
  rig.play(rig.tone(1000, 0.5), { taps: [{ direction: toTheRight(145) }] });
  rig.render(
    1,
    at(0.2, () => rig.listen({ mode: "speakers" })),
  );
  rig.listen({ mode: "surround71" });
  const table = { taps: [{}] };
  expect(
    peakAmplitude(subtractAudio(rig.shoot(table), new Rig({ mode: "surround71", pairs: 4 }).shoot(table))),
  ).toBeLessThan(1e-6);
});
