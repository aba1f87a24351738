// `npm run reverb-study -- [TIER] [PLACE…]`: how the traced late reverb varies from shot to shot while the listener walks,
// in places where few rays get through. Each shot is held against the same tracer with many more rays.
import { energyToDb, mean } from "../analysis/signal/series.ts";
import { SimulationFixture, type Triple } from "../tests/acoustics/fixture.ts";
import { Traced } from "../tests/acoustics/reverb/traced.ts";
import { airAbsorption } from "../ts/acoustics/direct/air-absorption.ts";
import { type Quality, TIERS, type Tier } from "../ts/acoustics/scheduler/quality.ts";
import { PRESETS } from "../ts/shared/materials.ts";

const SHOTS = 24;
/** Between two shots the listener walks round this circle so many times, at 1.4 m/s. That renews all cached rays. */
const WALK = { radiusMetres: 0.45, lapSeconds: 2, laps: 3 };
/** The truth is the mean of so many settled sounds, each with so many times the rays of the high tier. */
const TRUTH = { repeats: 8, rayShare: 4 };
/** A shot is heard through its first table until the next tick's has been crossfaded to, and has passed a diffuser. */
const RENDERER_LAG_SECONDS = 0.045 + 0.085;
/** 125, 1000 and 4000 Hz. */
const OCTAVES = [0, 3, 5];

const { acoustic_tile, carpet, dirt, drywall, generic, plaster, rock, stone } = PRESETS;

function roomOffHall(fixture: SimulationFixture): void {
  fixture.room([0, 0, 0], [30, 10, 20], stone, ["x+"]);
  fixture.wallWithDoor([30, 0, 0], [30.2, 10, 20], [9.5, 10.5], 2, stone);
  fixture.room([30.4, 0, 8], [34.4, 2.7, 11.5], generic, ["x-"]);
}

function crawlSpace(fixture: SimulationFixture): void {
  fixture.room([0, 0, 0], [11, 5, 9], rock, ["x+", "y-"]);
  fixture.box([-1, -1, -1], [22, 0, 10], dirt);
  fixture.wallWithDoor([11, 0, 0], [11.2, 5, 9], [4, 5.5], 1, rock);
  fixture.room([11.4, 0, 4], [20, 1, 5.5], rock, ["x-", "y-"]);
}

function office(fixture: SimulationFixture): void {
  fixture.room([0, 0, 0], [18, 2.8, 12], plaster, ["y-", "y+"]);
  fixture.box([-1, -1, -1], [19, 0, 13], carpet);
  fixture.box([-1, 2.8, -1], [19, 3, 13], acoustic_tile);
}

function threeRooms(fixture: SimulationFixture): void {
  fixture.room([0, 0, 0], [18.4, 3, 5], plaster);
  fixture.wallWithDoor([6, 0, 0], [6.2, 3, 5], [0.5, 1.4], 2, plaster);
  fixture.wallWithDoor([12.2, 0, 0], [12.4, 3, 5], [3.6, 4.5], 2, plaster);
}

function neighbours(fixture: SimulationFixture): void {
  fixture.room([0, 0, 0], [8, 3.5, 6], plaster, ["x+"]);
  fixture.box([8, -0.2, -0.2], [8.1, 3.7, 6.2], drywall);
  fixture.room([8.3, 0, 0], [13, 3.5, 6], generic, ["x-"]);
}

const corridor = (fixture: SimulationFixture) => fixture.room([0, 0, 0], [3, 2.5, 12], generic);

type Place = [build: (fixture: SimulationFixture) => void, listener: Triple, source: Triple];

const PLACES: Record<string, Place> = {
  "small-room": [roomOffHall, [32.5, 1.6, 9.6], [33.5, 1.3, 8.8]],
  "from-hall": [roomOffHall, [32.5, 1.6, 9.6], [12, 1.5, 5]],
  "into-hall": [roomOffHall, [20, 1.6, 6], [33.5, 1.3, 8.8]],
  "crawl-space": [crawlSpace, [15.2, 0.55, 4.75], [18.3, 0.45, 4.6]],
  office: [office, [5, 1.6, 4], [12, 1.3, 8]],
  "three-rooms": [threeRooms, [3, 1.6, 3], [16, 1.4, 1.5]],
  "from-next-door": [neighbours, [11, 1.6, 3], [3, 1.4, 2]],
  "into-next-door": [neighbours, [4, 1.6, 3], [11.5, 1.4, 2]],
  corridor: [corridor, [1.8, 1.2, 3.5], [1, 1.5, 11.5]],
};

function fixtureOf([build, listener]: Place, quality: Quality): SimulationFixture {
  const fixture = new SimulationFixture({ ...airAbsorption(20, 50), quality });
  build(fixture);
  fixture.listener = listener;
  fixture.tickSeconds = 1 / quality.tickHz;
  return fixture;
}

function truthsOf(place: Place): Traced[] {
  const fixture = fixtureOf(place, { ...TIERS.high, rayShare: TRUTH.rayShare });
  return Array.from({ length: TRUTH.repeats }, () => {
    fixture.frontEnd.cutListener();
    const heard = fixture.settled(place[2]);
    const traced = new Traced(fixture, heard);
    fixture.frontEnd.end(heard.id);
    return traced;
  });
}

async function shotsOf(place: Place, quality: Quality): Promise<Traced[]> {
  const [, [x, y, z], source] = place;
  const fixture = fixtureOf(place, quality);
  const lapTicks = WALK.lapSeconds * quality.tickHz;
  const shots: Traced[] = [];
  const stepTo = (tick: number) => {
    const angle = (2 * Math.PI * tick) / lapTicks;
    fixture.listener = [x + WALK.radiusMetres * (Math.cos(angle) - 1), y, z + WALK.radiusMetres * Math.sin(angle)];
    fixture.tick();
  };
  while (shots.length < SHOTS) {
    for (let tick = 2; tick <= WALK.laps * lapTicks; tick++) {
      stepTo(tick);
      // Lets the dropped rays be freed.
      await new Promise(setImmediate);
    }
    const heard = fixture.play(source);
    const shot = new Traced(fixture, heard);
    stepTo(1);
    shot.replaceFrom(fixture.tickSeconds + RENDERER_LAG_SECONDS, new Traced(fixture, heard));
    shots.push(shot);
    fixture.frontEnd.end(heard.id);
  }
  return shots;
}

const [tier = "low", ...names] = process.argv.slice(2);
if (!Object.hasOwn(TIERS, tier) || names.some((name) => !Object.hasOwn(PLACES, name))) {
  console.error(`Give a tier (${Object.keys(TIERS).join(", ")}), and then any of ${Object.keys(PLACES).join(", ")}.`);
  process.exit(2);
}

console.log("| Place | Decay, s | RMS error of the level, dB | Of the decay, % |\n|---|---|---|---|");
for (const name of names.length > 0 ? names : Object.keys(PLACES)) {
  const [truths, shots] = [truthsOf(PLACES[name]), await shotsOf(PLACES[name], TIERS[tier as Tier])];
  const rms = (figure: (traced: Traced) => number, error: (ratio: number) => number) => {
    const truth = mean(truths.map(figure));
    return Math.sqrt(mean(shots.map((shot) => error(figure(shot) / truth) ** 2)));
  };
  const cells = [
    (octave: number) => mean(truths.map((traced) => traced.decay(octave))).toFixed(2),
    (octave: number) => rms((traced) => traced.energy(0, Infinity, octave), energyToDb).toFixed(1),
    (octave: number) =>
      rms(
        (traced) => traced.decay(octave),
        (ratio) => 100 * (ratio - 1),
      ).toFixed(0),
  ].map((cell) => OCTAVES.map(cell).join(", "));
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
