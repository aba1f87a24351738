// The one fixture of the simulation's tests: a world of boxes and sheets, stepped by hand, and its tables as objects.

import { DecayRanges, decaySeconds } from "../../analysis/metrics/decay.ts";
import { loadNodeModule } from "../../support/build/cmake.ts";
import type { Sky } from "../../ts/acoustics/ambience/sky-fan.ts";
import {
  type Conditions,
  DEFAULT_CONDITIONS,
  DEFAULT_TRAITS,
  type SourceTraits,
} from "../../ts/acoustics/conditions.ts";
import {
  energyAfter,
  onsetSecondsOf,
  secondsUntil,
  trianglesInBand,
  trianglesOf,
} from "../../ts/acoustics/debug/envelope-reading.ts";
import type { DebugRequest, DebugResults } from "../../ts/acoustics/debug/inspector.ts";
import { NO_AIR } from "../../ts/acoustics/direct/air-absorption.ts";
import { AIR_KEY_LIMIT } from "../../ts/acoustics/direct/arrivals.ts";
import { SimulationFrontEnd } from "../../ts/acoustics/front-end.ts";
import type { Body, Solid } from "../../ts/acoustics/geometry/body.ts";
import { Primitives } from "../../ts/acoustics/geometry/shapes.ts";
import { WorldBuilder } from "../../ts/acoustics/geometry/world-builder.ts";
import type { Kernels } from "../../ts/acoustics/kernels.ts";
import { apply, compose, IDENTITY, scaling, type Transform, turn, vector } from "../../ts/acoustics/math/vector.ts";
import { Simulation } from "../../ts/acoustics/simulation.ts";
import { KEY_RANGE, tapsEndOf } from "../../ts/acoustics/tap-table.ts";
import { OCTAVE_COUNT, OCTAVE_SHARES_OF_BANDS } from "../../ts/shared/constants.ts";
import { EnvelopeNode, Tap, TapTable } from "../../ts/shared/layouts.ts";
import type { Material } from "../../ts/shared/materials.ts";

export const kernels = await loadNodeModule<Kernels>("rays");
export const primitives = new Primitives(kernels);

export type Triple = [number, number, number];
export const TICK_SECONDS = 0.05;
export const at = ([x, y, z]: Triple) => vector(x, y, z);
export const db = (amplitude: number) => 20 * Math.log10(amplitude);
export const energyDb = (energy: number) => 10 * Math.log10(energy);
export const degreesBetween = (a: number[], b: number[]) =>
  (Math.acos(Math.min(1, a.reduce((sum, value, i) => sum + value * b[i], 0) / Math.hypot(...a) / Math.hypot(...b))) *
    180) /
  Math.PI;

const spread = (value: number | Triple): Triple => (typeof value === "number" ? [value, value, value] : value);

export function material(
  absorption: number | Triple,
  scattering: number | Triple = 0,
  lossDb: number | Triple = 300,
  thicknessMetres = 0.1,
): Material {
  return {
    absorption: spread(absorption),
    scattering: spread(scattering),
    transmissionLossDb: spread(lossDb),
    thicknessMetres,
  };
}

export const DEAD = material(1);

export function turnedAboutY(degrees: number, origin: Triple = [0, 0, 0]): Transform {
  const [cosine, sine] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return { basis: { x: vector(cosine, 0, -sine), y: vector(0, 1, 0), z: vector(sine, 0, cosine) }, origin: at(origin) };
}

export function boxSolid(low: Triple, high: Triple, madeOf: Material): Solid {
  const size = at(high.map((value, axis) => value - low[axis]) as Triple);
  const centre = at(high.map((value, axis) => (value + low[axis]) / 2) as Triple);
  return { shape: primitives.box(size).shape, transform: scaling(size, centre), material: madeOf };
}

/** Six slabs round the space between two corners, less those named like "x+". */
export function hollowBox(low: Triple, high: Triple, madeOf: Material, without: string[] = [], wall = 0.2): Solid[] {
  return [0, 1, 2].flatMap((axis) =>
    ["-", "+"]
      .filter((side) => !without.includes("xyz"[axis] + side))
      .map((side) => {
        const [from, to] = [low.map((value) => value - wall) as Triple, high.map((value) => value + wall) as Triple];
        if (side === "-") to[axis] = low[axis];
        else from[axis] = high[axis];
        return boxSolid(from, to, madeOf);
      }),
  );
}

interface TapView {
  key: number;
  delay: number;
  rate: number;
  direction: number[];
  gain: number[];
  ownHrir: boolean;
}

export class HeardSource {
  id = 0;
  table!: Float64Array;
  pitch = 1;

  get taps(): TapView[] {
    return Array.from({ length: this.table[TapTable.tapCount] }, (_, index) => {
      const row = [...this.table.subarray(TapTable.taps + index * Tap.stride)];
      const triple = (from: number) => row.slice(from, from + 3);
      return {
        key: row[Tap.key],
        delay: row[Tap.delaySeconds],
        rate: row[Tap.delayRate],
        direction: triple(Tap.direction),
        gain: triple(Tap.gain),
        ownHrir: row[Tap.ownHrir] === 1,
      };
    });
  }

  /** The taps that are not reflections. */
  get direct(): TapView[] {
    return this.taps.filter((tap) => tap.key % KEY_RANGE < AIR_KEY_LIMIT);
  }

  get reflections(): TapView[] {
    return this.taps.filter((tap) => tap.key % KEY_RANGE >= AIR_KEY_LIMIT);
  }

  directDb(band: number): number {
    return db(this.direct.reduce((sum, tap) => sum + tap.gain[band], 0));
  }

  get envelope(): Float64Array {
    return this.table.subarray(tapsEndOf(this.table));
  }

  /** After the straight path. */
  get lateOnset(): number {
    return onsetSecondsOf(trianglesInBand(this.envelope, 1));
  }

  /** Of what comes later than this after the straight path, without the sound's gain. */
  envelopeEnergy(band: number, afterSeconds = -Infinity): number {
    return energyAfter(trianglesInBand(this.envelope, band), afterSeconds);
  }

  lateEnergy(band: number, afterSeconds = -Infinity): number {
    return this.table[TapTable.reverbGain] ** 2 * this.envelopeEnergy(band, afterSeconds);
  }

  reflectedEnergy(band: number): number {
    return this.reflections.reduce((sum, tap) => sum + tap.gain[band] ** 2, this.lateEnergy(band));
  }

  totalEnergy(band: number): number {
    return this.taps.reduce((sum, tap) => sum + tap.gain[band] ** 2, this.lateEnergy(band));
  }

  /** T30, by ISO 3382. */
  octaveDecay(octave: number): number {
    const triangles = trianglesOf(this.envelope, (other) => Number(other === octave));
    const stepSeconds = secondsUntil(triangles, 1e-4) / 100;
    const left = Array.from({ length: 101 }, (_, step) =>
      energyAfter(triangles, step ? step * stepSeconds : -Infinity),
    );
    return (
      decaySeconds(
        { levelsDb: Float64Array.from(left, (energy) => energyDb(energy / left[0])), stepSeconds },
        DecayRanges.t30,
      ) ?? 0
    );
  }

  /** The mean of the band's octaves. */
  decay(band: number): number {
    const shares = OCTAVE_SHARES_OF_BANDS.slice(band * OCTAVE_COUNT, (band + 1) * OCTAVE_COUNT);
    return shares.reduce((sum, share, octave) => sum + (share && share * this.octaveDecay(octave)), 0);
  }

  /** The mean of the mid band's, from so long after the straight path. Its length is the directional share. */
  lateDirection(afterSeconds = 0): number[] {
    const { envelope } = this;
    const along = (axis: number) => {
      // Shifted, since a triangle with no energy above zero is left out.
      const weighted = envelope.map((value, at) =>
        at % EnvelopeNode.stride === EnvelopeNode.energy
          ? value * (2 + envelope[at - EnvelopeNode.energy + EnvelopeNode.direction + axis])
          : value,
      );
      const [part, whole] = [weighted, envelope].map((nodes) => energyAfter(trianglesInBand(nodes, 1), afterSeconds));
      return part / whole - 2;
    };
    return [0, 1, 2].map(along);
  }
}

/** With these, a direct path has the amplitude 1 / distance. */
export const UNIT_GAIN_TRAITS: SourceTraits = {
  ...DEFAULT_TRAITS,
  falloff: { exponent: 1, unitMetres: 1, loudest: 1e9, maxMetres: 0 },
};

export function simulationOn(own: Kernels): Simulation<HeardSource> {
  return new Simulation<HeardSource>(own, (heard, table) => {
    heard.table = table;
  });
}

export class SimulationFixture {
  readonly geometry = new WorldBuilder(kernels);
  readonly frontEnd = new SimulationFrontEnd<HeardSource>(kernels);
  simulation = simulationOn(kernels);
  /** What each tick is asked, and what the last one found. */
  debugRequest?: DebugRequest;
  debugResults?: DebugResults;
  private readonly heard: HeardSource[] = [];
  private groups = 0;
  listener: Triple = [0, 0, 0];
  tracksDoppler = false;
  tickSeconds = TICK_SECONDS;
  sky?: Sky;
  seconds = 0;
  sincePhysicsSeconds = 0;

  /** Everything is given relative to `placement`. There is no air unless `conditions` has some. */
  constructor(
    conditions: Partial<Conditions> = {},
    readonly placement = IDENTITY,
  ) {
    this.set(conditions);
  }

  set(conditions: Partial<Conditions>): void {
    this.frontEnd.setConditions({ ...DEFAULT_CONDITIONS, ...NO_AIR, ...conditions });
  }

  add(body: Omit<Body, "group" | "transform"> & Partial<Body>): Body {
    const placed = { group: ++this.groups, ...body, transform: compose(this.placement, body.transform ?? IDENTITY) };
    this.geometry.add(placed);
    return placed;
  }

  box(low: Triple, high: Triple, madeOf: Material, more: Partial<Body> = {}): Body {
    return this.add({ solids: [boxSolid(low, high, madeOf)], ...more });
  }

  /** Flat polygons, as one triangle mesh. */
  sheets(polygons: Triple[][], madeOf: Material): Body {
    const triangles = polygons.flatMap((corners) =>
      corners.slice(2).flatMap((corner, index) => [corners[0], corners[index + 1], corner].flat()),
    );
    return this.add({
      solids: [
        { shape: kernels.makeTriangleShape(Float32Array.from(triangles)), transform: IDENTITY, material: madeOf },
      ],
    });
  }

  /** Each slab of a `hollowBox` is a body. */
  room(low: Triple, high: Triple, madeOf: Material, without: string[] = [], wall = 0.2): void {
    for (const solid of hollowBox(low, high, madeOf, without, wall)) this.add({ solids: [solid] });
  }

  /** A wall between two corners, across x, with a doorway from the floor between two values of z. */
  wallWithDoor(low: Triple, high: Triple, [left, right]: [number, number], doorHeight: number, madeOf: Material): void {
    this.box(low, [high[0], high[1], left], madeOf);
    this.box([low[0], low[1], right], high, madeOf);
    this.box([low[0], doorHeight, left], [high[0], high[1], right], madeOf);
  }

  play(position: Triple, traits: Partial<SourceTraits> = {}, forwards: Triple = [0, 0, -1]): HeardSource {
    const heard = new HeardSource();
    const open = (first: { table: Float64Array; pitch: number }) => Object.assign(heard, first);
    heard.id = this.frontEnd.start(
      this.observe(),
      { ...UNIT_GAIN_TRAITS, ...traits },
      this.poseOf(position, forwards),
      open,
    );
    this.heard.push(heard);
    return heard;
  }

  move(heard: HeardSource, position: Triple, forwards: Triple = [0, 0, -1]): void {
    this.frontEnd.move(heard.id, this.poseOf(position, forwards));
  }

  /** Returns how many sources the last tick solved. */
  tick(count = 1): number {
    let solved = 0;
    for (let done = 0; done < count; done++) {
      this.seconds += this.tickSeconds;
      this.frontEnd.probe(this.observe(), () => true);
      const reply = this.simulation.tick({
        ...this.frontEnd.nextTick(this.observe()),
        debugRequest: this.debugRequest,
      });
      this.debugResults = this.simulation.inspect();
      this.frontEnd.takeReply(reply);
      for (const heard of this.heard) heard.pitch = reply.pitches.find(({ id }) => id === heard.id)?.pitch ?? 1;
      solved = reply.solvedCount;
      this.sky = reply.sky;
    }
    return solved;
  }

  /** A source after the simulation has come to rest. */
  settled(position: Triple, traits: Partial<SourceTraits> = {}, forwards?: Triple): HeardSource {
    const heard = this.play(position, traits, forwards);
    for (let ticks = 0; this.tick() > 0; ticks++)
      if (ticks > 100) throw new Error("the simulation does not come to rest");
    return heard;
  }

  private poseOf(position: Triple, forwards: Triple) {
    return { position: apply(this.placement, at(position)), forwards: turn(this.placement, at(forwards)) };
  }

  private observe() {
    const clock = { seconds: this.seconds, sincePhysicsSeconds: this.sincePhysicsSeconds };
    const geometry = this.geometry.snapshot();
    const rayCaster = this.frontEnd.conditions.late === "probe" ? kernels.rayCasterOfWorld(geometry.world) : undefined;
    return {
      clock,
      geometry,
      rayCaster,
      listener: apply(this.placement, at(this.listener)),
      tracksDoppler: this.tracksDoppler,
    };
  }
}

/** The six faces of a box as polygons, clockwise from outside. */
export function boxFaces(low: Triple, high: Triple): Triple[][] {
  const corner = (bits: number) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? high[axis] : low[axis])) as Triple;
  return [
    [0, 2, 6, 4],
    [1, 5, 7, 3],
    [0, 4, 5, 1],
    [2, 3, 7, 6],
    [0, 1, 3, 2],
    [4, 6, 7, 5],
  ].map((face) => face.map(corner));
}
