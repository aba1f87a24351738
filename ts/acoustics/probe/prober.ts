// Keeps the probe's readings of the listener and of each source up to date, within the time that it is given.
import { Cover, Mirroring, Pair, Probe, Sighting, Wall } from "../../shared/layouts.ts";
import type { Conditions, SourceTraits } from "../conditions.ts";
import type { Kernels, Space } from "../kernels.ts";
import { mixBands, readBands } from "../math/bands.ts";
import { distance, dot, readVector, type Vector, writeVector } from "../math/vector.ts";
import type { Shelter } from "../path.ts";
import { LISTENER_REACH_METRES } from "../placement/placement.ts";
import { WIDEST_AT_LISTENER_METRES } from "../source-listener-pair.ts";
import type { Reading } from "./reading.ts";
import { castProbe, mixRooms, NO_ROOM, type Room, roomOf } from "./room.ts";
import { guessReach, type Listening, mixReaches, reachOf } from "./source-reverb.ts";

/** Where and when rays are cast. */
export interface Outlook {
  space: Space;
  conditions: Conditions;
  listener: Vector;
  seconds: number;
}

export interface Subject {
  position: Vector;
  traits: SourceTraits;
  /** Undefined until it has been read. */
  probed?: Probed;
}

interface Probed {
  reading: Reading;
  coveredAtSeconds: number;
  /** Undefined while its room is only guessed. */
  survey?: { seconds: number; source: Vector; listener: Vector; clearShare: number };
}

const PROBE_SECONDS = 0.5;
/** Where nothing is known to have moved, a source is probed only this often. */
const STILL_PROBE_SECONDS = 2;
/** A listener who has gone this far does not wait for the next probe. */
const ELSEWHERE_METRES = 5;
const MOVED_METRES = 0.25;
const COVER_SECONDS = 0.045;
/** Each goes nine tenths of the way in 2.3 of these. */
const ROOM_EASING_SECONDS = 0.4;
const COVER_EASING_SECONDS = 0.05;
const SETTLED_SHARE = 0.01;
/** What a new probe counts for beside the last ones. Less is steadier, and lags more. */
const NEWS_SHARE = { moved: 0.7, still: 0.25 };
const SAME_WALL = { cosine: 0.9998, metres: 0.03 };
const LINES_THROUGH_WALLS = 16;
const WALL_KEYS = 2 ** 30;

function easeShelter(from: Shelter, to: Shelter, seconds: number): Shelter {
  const isNear = (a: number, b: number) => Math.abs(a - b) <= SETTLED_SHARE * b + 1e-6;
  const hasArrived =
    isNear(from.clearShare, to.clearShare) && from.through.every((gain, band) => isNear(gain, to.through[band]));
  // A sliver of cover that is gone would keep its tap for ever.
  if (hasArrived) return to.clearShare === 1 && from.clearShare < 1 ? to : from;
  const share = 1 - Math.exp(-seconds / COVER_EASING_SECONDS);
  return {
    clearShare: from.clearShare + share * (to.clearShare - from.clearShare),
    through: mixBands(from.through, to.through, share),
  };
}

export class Prober {
  /** Round the listener, eased. */
  room = NO_ROOM;
  probes = 0;
  private latest?: { room: Room; ends: Float64Array; listener: Vector; seconds: number };
  private easedAtSeconds = 0;
  private lastInAir?: Vector;
  private nextWallKey = 0;

  constructor(private readonly kernels: Kernels) {}

  knowsRoomAt(listener: Vector): boolean {
    return this.latest !== undefined && distance(this.latest.listener, listener) < ELSEWHERE_METRES;
  }

  /** The next reading of the listener's room is taken as it is. */
  cut(): void {
    this.latest = undefined;
  }

  /** A camera that is pressed into a wall is heard from where it last was in the air. */
  standing(space: Space, listener: Vector): Vector {
    const isBuried = this.kernels.isBuried(space, Float64Array.of(listener.x, listener.y, listener.z));
    if (!isBuried) this.lastInAir = listener;
    return this.lastInAir && distance(this.lastInAir, listener) < LISTENER_REACH_METRES ? this.lastInAir : listener;
  }

  /** Returns whether it has cast a probe. */
  followListener({ space, conditions, listener, seconds }: Outlook): boolean {
    const isDue = !this.knowsRoomAt(listener) || seconds - (this.latest?.seconds ?? 0) >= PROBE_SECONDS;
    if (this.latest)
      this.room = mixRooms(
        this.room,
        this.latest.room,
        1 - Math.exp((this.easedAtSeconds - seconds) / ROOM_EASING_SECONDS),
      );
    this.easedAtSeconds = seconds;
    if (!isDue) return false;
    const { sums, ends } = castProbe(this.kernels, space, conditions, {
      origin: listener,
      ignoredBody: 0,
      seed: this.probes++,
    });
    const room = roomOf(sums, conditions);
    if (!this.latest) this.room = room;
    this.latest = { room, ends, listener, seconds };
    return true;
  }

  needsCover({ probed }: Subject, { seconds }: Outlook): boolean {
    return !probed || seconds - probed.coveredAtSeconds >= COVER_SECONDS;
  }

  needsProbe({ probed, position }: Subject, { seconds, listener }: Outlook): boolean {
    if (!probed?.survey) return true;
    const age = seconds - probed.survey.seconds;
    return age >= STILL_PROBE_SECONDS || (age >= PROBE_SECONDS && this.hasMoved(probed, position, listener));
  }

  /** Returns the same reading where nothing has changed. Without `probes`, it casts only a few rays. */
  read(subject: Subject, outlook: Outlook, probes: boolean): Reading {
    const { kernels } = this;
    const { space, conditions, seconds, listener } = outlook;
    const before = subject.probed;
    const pair = this.pairOf(subject, outlook);
    const cover = new Float64Array(Cover.size);
    kernels.probeCover(space, pair, cover);
    const found = { clearShare: cover[Cover.clearShare], through: readBands(cover, Cover.throughGain) };
    const shelter = before ? easeShelter(before.reading.shelter, found, seconds - before.coveredAtSeconds) : found;

    let reading = before?.reading;
    if (!reading || (!before?.survey && shelter !== reading.shelter)) {
      const reach = guessReach(this.room, shelter.clearShare, conditions);
      const nothing = new Float64Array(0);
      reading = {
        shelter,
        walls: nothing,
        wallKeys: [],
        mirrored: nothing,
        room: this.room,
        reach,
        listenerRoom: this.room,
      };
    }
    if (shelter !== reading.shelter) reading = { ...reading, shelter };
    if (probes) reading = this.probe(subject, reading, pair, outlook);
    const mirrored = new Float64Array(reading.wallKeys.length * Mirroring.stride);
    if (mirrored.length > 0) kernels.checkMirrors(space, pair, reading.walls, mirrored);
    const known = reading.mirrored;
    if (probes || mirrored.some((energy, at) => energy !== known[at])) reading = { ...reading, mirrored };

    const survey = probes
      ? { seconds, source: subject.position, listener, clearShare: found.clearShare }
      : before?.survey;
    subject.probed = { reading, coveredAtSeconds: seconds, survey };
    return reading;
  }

  private hasMoved({ survey, reading }: Probed, source: Vector, listener: Vector): boolean {
    if (!survey) return true;
    const metres = distance(survey.source, source) + distance(survey.listener, listener);
    return metres > MOVED_METRES || Math.abs(survey.clearShare - reading.shelter.clearShare) > 0.1;
  }

  private pairOf({ position, traits }: Subject, { space, listener }: Outlook): Float64Array {
    const pair = new Float64Array(Pair.size);
    writeVector(pair, Pair.source, position);
    writeVector(pair, Pair.listener, listener);
    pair[Pair.sourceRadius] = traits.radiusMetres;
    pair[Pair.listenerRadius] = Math.min(traits.radiusMetres, WIDEST_AT_LISTENER_METRES);
    pair[Pair.ignoredBody] = traits.probeBody;
    this.kernels.clearSource(space, pair);
    return pair;
  }

  private probe({ probed, position, traits }: Subject, before: Reading, pair: Float64Array, outlook: Outlook): Reading {
    const { space, conditions, listener } = outlook;
    const origin = readVector(pair, Pair.source);
    const { sums } = castProbe(this.kernels, space, conditions, {
      origin,
      listener,
      ignoredBody: traits.probeBody,
      seed: this.probes++,
    });
    let room = roomOf(sums, conditions);
    const lookAcross = () => this.lookAcross(space, origin, traits.probeBody);
    const listening = { metres: distance(origin, listener), room: this.latest?.room ?? this.room, lookAcross };
    let reach = reachOf(sums, room, conditions, listening);
    if (probed?.survey) {
      const share = this.hasMoved(probed, position, listener) ? NEWS_SHARE.moved : NEWS_SHARE.still;
      room = mixRooms(before.room, room, share);
      reach = mixReaches(before.reach, reach, share);
    }
    const walls = sums.slice(Probe.walls, Probe.walls + sums[Probe.wallCount] * Wall.stride);
    return { ...before, room, reach, walls, wallKeys: this.keysOf(walls, before, origin), listenerRoom: this.room };
  }

  private lookAcross(space: Space, source: Vector, ignoredBody: number): ReturnType<Listening["lookAcross"]> {
    // In the open or in rock there are no such points, and the straight line has to do.
    const ends = this.latest?.ends;
    if (!ends?.length) return { clearShare: 0 };
    const sighting = new Float64Array(Sighting.size);
    writeVector(sighting, Sighting.from, source);
    sighting[Sighting.ignoredBody] = ignoredBody;
    const passed = new Float64Array(3);
    this.kernels.meanPassed(space, sighting, ends, LINES_THROUGH_WALLS, passed);
    return {
      clearShare: this.kernels.countClear(space, sighting, ends) / (ends.length / 3),
      passed: readBands(passed, 0),
    };
  }

  /** A wall that is found again keeps its key, so that its echo glides. */
  private keysOf(walls: Float64Array, before: Reading, near: Vector): number[] {
    const planeAt = (rows: Float64Array, index: number) => {
      const normal = readVector(rows, index * Wall.stride + Wall.normal);
      return { normal, height: dot(normal, near) - rows[index * Wall.stride + Wall.offset] };
    };
    const known = before.wallKeys.map((key, index) => ({ key, ...planeAt(before.walls, index) }));
    return Array.from({ length: walls.length / Wall.stride }, (_, index) => {
      const { normal, height } = planeAt(walls, index);
      const same = known.findIndex(
        (it) => dot(it.normal, normal) > SAME_WALL.cosine && Math.abs(it.height - height) < SAME_WALL.metres,
      );
      return same < 0 ? this.nextWallKey++ % WALL_KEYS : known.splice(same, 1)[0].key;
    });
  }
}
