// Voices in a crowd share their feeds. Each sound here keeps to its own octave, so that it can be heard apart.
import { describe, expect, test } from "vitest";
import { type Band, bandEnergies } from "../../../analysis/metrics/bands.ts";
import type { Audio } from "../../../analysis/signal/audio.ts";
import { seededRandom } from "../../../analysis/signal/random.ts";
import { energyToDb, sum } from "../../../analysis/signal/series.ts";
import { expectWithin } from "../../within.ts";
import { at, LEFT, native, packTable, RIGHT, Rig, type TableSpec, type Triple, ticking } from "../fixture.ts";
import { artefactsDb, between, energyDb } from "../measure.ts";

const DECAY_SECONDS = 2;
const SHUT = 10 ** -4.3;
const [LOW_HZ, HIGH_HZ] = [1000, 4000];

function hall(
  seed: number,
  { energy = 1, decaySeconds = DECAY_SECONDS, direction = undefined as Triple | undefined } = {},
) {
  const slopes = [{ energy, decaySeconds }];
  return { late: { seed, onsetSeconds: 0.02, direction, directionalShare: Number(Boolean(direction)), slopes } };
}

const narrowClips = new Map<string, Float32Array>();

/** Noise in half an octave, which swells and fades over 20 ms. */
function narrowNoise(hz: number, seconds: number, seed: number): Float32Array {
  const key = `${hz} ${seconds} ${seed}`;
  const made = narrowClips.get(key);
  if (made) return made;
  const random = seededRandom(seed + 1);
  const clip = new Float32Array(seconds * 48000);
  for (let partial = 0; partial < 60; partial++) {
    const step = (2 * Math.PI * hz * (0.83 + (0.33 * (partial + random())) / 60)) / 48000;
    const phase = 2 * Math.PI * random();
    let [before, now] = [Math.sin(phase - step), Math.sin(phase)];
    for (let i = 0, twiceCosine = 2 * Math.cos(step); i < clip.length; i++) {
      clip[i] += 0.02 * now;
      const next = twiceCosine * now - before;
      before = now;
      now = next;
    }
  }
  for (let i = 0; i < 960; i++)
    for (const frame of [i, clip.length - 1 - i]) clip[frame] *= Math.sin((Math.PI * i) / 1920) ** 2;
  narrowClips.set(key, clip);
  return clip;
}

function levelDb(heard: Audio, hz: number, fromSeconds: number, toSeconds: number): number {
  const band: Band = { centreHz: hz, lowHz: 0.75 * hz, highHz: 1.25 * hz, filter: "steep" };
  const [energies] = bandEnergies(heard, [band]);
  return energyToDb(sum(energies.subarray(fromSeconds * heard.rateHz, toSeconds * heard.rateHz)));
}

interface Party {
  hz: number;
  count: number;
  seconds: number;
  table: (seed: number) => TableSpec;
  /** From 1 s on. */
  later?: (seed: number) => TableSpec;
  volume?: number;
}

/** Three seconds. With `isApart`, each sound has a renderer of its own, and their sum is returned. */
function hear(parties: Party[], isApart = false): Audio {
  const sounds = parties.flatMap((party) => Array.from({ length: party.count }, (_, seed) => ({ ...party, seed })));
  const takes = (isApart ? sounds.map((sound) => [sound]) : [sounds]).map((together) => {
    const rig = new Rig({ mode: "speakers" });
    const changes = together.map(({ hz, seconds, table, later, volume, seed }) => {
      const voice = rig.play(narrowNoise(hz, seconds, seed), table(seed), { volume });
      // Sources take turns at a tick, so the same change reaches them one after the other.
      return at(1 + 0.05 * (seed % 3), () => later && native.publishTable(voice, packTable(later(seed))));
    });
    return rig.render(3, (nowSeconds) => {
      for (const change of changes) change(nowSeconds);
    });
  });
  const [{ rateHz, channels }, ...others] = takes;
  const sumAt = (ear: number, frame: number) => sum(others.map((take) => take.channels[ear][frame]));
  return { rateHz, channels: channels.map((channel, ear) => channel.map((sample, i) => sample + sumAt(ear, i))) };
}

function expectAsApart(parties: Party[], windows: [hz: number, from: number, to: number][], boundDb: number): void {
  const [together, apart] = [hear(parties), hear(parties, true)];
  for (const window of windows)
    expectWithin(levelDb(together, ...window), levelDb(apart, ...window), boundDb, `${window}`);
}

function noiseOf(rig: Rig, seconds: number, seed: number): Float32Array {
  const random = seededRandom(seed);
  return Float32Array.from({ length: seconds * rig.rateHz }, () => random() - 0.5);
}

test.each([20, 100])("the reverb of %i sounds keeps its level, and its whole decay when they end", (count) => {
  const rig = new Rig();
  const clips = Array.from({ length: count }, (_, seed) => noiseOf(rig, 1.5, seed));
  for (const [seed, clip] of clips.entries()) rig.play(clip, hall(seed));
  const heard = rig.render(3.3);
  const steadyDb = energyToDb(count) + energyDb(clips[0].subarray(0, 0.2 * rig.rateHz));
  const levelAt = (seconds: number) => energyDb(...between(heard, seconds - 0.1, seconds + 0.1).channels) - steadyDb;
  expectWithin(levelAt(1.3), 0, 0.5);
  for (const after of [0.2, 0.6, 1, 1.5])
    expectWithin(levelAt(1.53 + after), (-60 * after) / DECAY_SECONDS, 1.2, `${after} s`);
});

describe("in a crowd, each sound rings as it would alone", () => {
  const crowd = { hz: LOW_HZ, count: 10, seconds: 3, table: hall };
  const shot = { hz: HIGH_HZ, count: 2, seconds: 0.6, table: hall };

  test("where the crowd is in another octave", () => {
    expectAsApart(
      [crowd, shot],
      [
        [HIGH_HZ, 0.7, 1.2],
        [HIGH_HZ, 1.5, 2],
        [LOW_HZ, 1, 3],
      ],
      1.5,
    );
  });

  test("where it is 40 dB further from its hall than the others", () => {
    const far = { ...shot, volume: 100, table: (seed: number) => hall(seed, { energy: 1e-4 }) };
    expectAsApart(
      [crowd, far],
      [
        [HIGH_HZ, 0.7, 1.2],
        [LOW_HZ, 1, 3],
      ],
      1.5,
    );
  });

  test("where the others are in a dry room", () => {
    const dry = { ...crowd, seconds: 0.6, table: (seed: number) => hall(seed, { decaySeconds: 0.7 }) };
    expectAsApart(
      [dry, shot],
      [
        [LOW_HZ, 0.8, 1.1],
        [HIGH_HZ, 0.8, 1.1],
        [HIGH_HZ, 1.5, 2],
      ],
      2,
    );
  });

  test("where it is far the loudest, and its decay is a little longer", () => {
    const loud = { ...shot, volume: 100, table: (seed: number) => hall(seed, { decaySeconds: 2.3 }) };
    expectAsApart(
      [{ ...crowd, seconds: 0.6 }, loud],
      [
        [HIGH_HZ, 0.7, 1.2],
        [HIGH_HZ, 2, 2.5],
      ],
      1.5,
    );
  });

  // The last of them hears of it 0.1 s after the first, and what the diffusers hold by then still comes out.
  test("where a door shuts on them all", () => {
    const later = (seed: number) => hall(seed, { energy: SHUT });
    const parties = [crowd, shot].map((party) => ({ ...party, later }));
    expectAsApart(
      parties,
      [
        [HIGH_HZ, 1.6, 2.1],
        [LOW_HZ, 1.6, 2.1],
        [LOW_HZ, 2.4, 3],
      ],
      3,
    );
  });

  test("where a door opens on them all", () => {
    const table = (seed: number) => hall(seed, { energy: SHUT });
    const parties = [crowd, shot].map((party) => ({ ...party, table, later: hall }));
    expectAsApart(
      parties,
      [
        [HIGH_HZ, 1.4, 1.9],
        [LOW_HZ, 1.4, 1.9],
        [LOW_HZ, 2.4, 3],
      ],
      3,
    );
  });

  test("where its own door shuts, and the others are on this side", () => {
    const table = (seed: number) => hall(seed, { energy: 0.1, direction: LEFT });
    const later = (seed: number) => hall(seed, { energy: SHUT, direction: LEFT });
    const quiet = { ...crowd, volume: 0.01 };
    expectAsApart(
      [quiet, { ...shot, table, later }],
      [
        [HIGH_HZ, 1.6, 2.1],
        [LOW_HZ, 1.1, 1.8],
      ],
      2,
    );
  });
});

test("two crowds ring from their own sides", () => {
  const party = (hz: number, direction: Triple) => ({
    hz,
    count: 6,
    seconds: 0.6,
    table: (seed: number) => hall(seed, { direction }),
  });
  const { rateHz, channels } = hear([party(LOW_HZ, LEFT), party(HIGH_HZ, RIGHT)]);
  const [left, right] = channels.map((channel) => ({ rateHz, channels: [channel] }));
  expect(levelDb(left, LOW_HZ, 0.2, 2) - levelDb(right, LOW_HZ, 0.2, 2)).toBeGreaterThan(30);
  expect(levelDb(right, HIGH_HZ, 0.2, 2) - levelDb(left, HIGH_HZ, 0.2, 2)).toBeGreaterThan(30);
});

test("a door that opens on one of a sealed crowd lets little of the others out", () => {
  const table = (seed: number) => hall(seed, { energy: SHUT });
  const others = { hz: LOW_HZ, count: 10, seconds: 3, table };
  const heard = hear([others, { hz: HIGH_HZ, count: 1, seconds: 3, table, later: hall }]);
  expect(levelDb(heard, LOW_HZ, 1, 1.5) - levelDb(heard, LOW_HZ, 0.5, 1)).toBeLessThan(3);
  expectWithin(levelDb(heard, HIGH_HZ, 2, 3), energyDb(narrowNoise(HIGH_HZ, 3, 0).subarray(2 * 48000)), 2);
});

test("more unlike rooms than there are clusters keep their energy", () => {
  const rig = new Rig();
  const clips = Array.from({ length: 60 }, (_, seed) => noiseOf(rig, 3, seed));
  const energies = clips.map((clip, seed) => {
    const direction: Triple = [Math.cos(2.4 * seed), Math.sin(2.4 * seed), Math.cos(seed)];
    const energy = 0.5 ** (seed % 4);
    rig.play(clip, hall(seed, { energy, decaySeconds: 0.3 * 1.6 ** (seed % 5), direction }));
    return energy;
  });
  const heard = between(rig.render(3), 2, 3);
  expectWithin(energyDb(...heard.channels), energyToDb(sum(energies)) + energyDb(clips[0].subarray(2 * 48000)), 0.7);
});

test("voices that move from cluster to cluster do not click", () => {
  const rig = new Rig();
  const swell = rig.tone(200, 4).map((sample, i, { length }) => sample * Math.sin((Math.PI * i) / length) ** 2);
  // Together they are as loud as the one tone that artefacts are measured against.
  const ticks = Array.from({ length: 12 }, (_, seed) => {
    const tableAt = (seconds: number) => hall(seed, { decaySeconds: 3 ** Math.sin(seed + 2 * seconds) / 2 });
    return ticking(rig.play(swell, tableAt(0), { volume: 12 ** -0.5 }), tableAt);
  });
  const heard = rig.render(2.5, (nowSeconds) => {
    for (const tick of ticks) tick(nowSeconds);
  });
  expect(artefactsDb(between(heard, 0.5, 2.5), 200)).toBeLessThan(-60);
});

test("a steady tone keeps its level while louder sounds come and go in its cluster", () => {
  const rig = new Rig();
  const swell = rig.tone(200, 4, 0.01).map((sample, i) => sample * Math.min(i / 4800, 1));
  const room = (seed: number) => hall(seed, { decaySeconds: 0.4 });
  for (let seed = 0; seed < 10; seed++) rig.play(swell, room(seed));
  const shots = [1, 1.5, 2, 2.5].map((seconds) =>
    at(seconds, () => rig.play(narrowNoise(HIGH_HZ, 0.2, 0), room(100 * seconds))),
  );
  const heard = rig.render(3.5, (nowSeconds) => {
    for (const shot of shots) shot(nowSeconds);
  });
  for (const from of [1.2, 1.7, 2.2, 2.7])
    expectWithin(levelDb(heard, 200, from, from + 0.2), levelDb(heard, 200, 0.7, 0.9), 0.2, `from ${from} s`);
});

test("a crowd on another bus, which may be muted, hides nothing", () => {
  const rig = new Rig();
  native.openBus(rig.renderer, 1);
  for (let seed = 1; seed <= 20; seed++) rig.play(noiseOf(rig, 1, seed), hall(seed), { bus: 1 });
  expect(rig.shoot(hall(0), 1)).toEqual(new Rig().shoot(hall(0), 1));
});

describe("a sound that jumps", () => {
  const inPlace = (place: number, table: TableSpec): TableSpec => ({ late: table.late && { ...table.late, place } });
  const open = hall(1, { energy: 1e-3, decaySeconds: 0.3 });
  /** It plays for a second, and each table after the first comes at its time. */
  function levelsDb(first: TableSpec, ...changes: [number, TableSpec][]): number[] {
    const rig = new Rig();
    const voice = rig.play(noiseOf(rig, 1, 1), first);
    const timed = changes.map(([seconds, table]) => at(seconds, () => native.publishTable(voice, packTable(table))));
    const heard = rig.render(2, (nowSeconds) => {
      for (const change of timed) change(nowSeconds);
    });
    return [1, 1.4].map((from) => energyDb(...between(heard, from, from + 0.2).channels));
  }

  test("out of a hall leaves its tail ringing there", () => {
    const stayed = levelsDb(hall(1));
    const [soon, later] = levelsDb(hall(1), [0.9, inPlace(1, open)]);
    expectWithin(soon, stayed[0] - (60 * 0.08) / DECAY_SECONDS, 1);
    expectWithin(later - soon, (-60 * 0.4) / DECAY_SECONDS, 1);
  });

  test("into a hall brings no tail with it", () => {
    const [, later] = levelsDb(open, [1.05, inPlace(1, hall(1))]);
    expect(later - levelsDb(hall(1))[1]).toBeLessThan(-60);
  });

  test("loses the tail that it left once the listener follows", () => {
    const [, later] = levelsDb(hall(1), [0.9, inPlace(1, open)], [1.1, open]);
    // What the widest diffusers hold still comes out.
    expect(later - levelsDb(hall(1))[1]).toBeLessThan(-35);
  });

  test("within a hall keeps a tail that follows a door", () => {
    const [, later] = levelsDb(hall(1), [0.9, inPlace(1, hall(1))], [1.1, inPlace(1, hall(1, { energy: SHUT }))]);
    expectWithin(later, levelsDb(hall(1), [1.1, hall(1, { energy: SHUT })])[1], 1);
  });
});
