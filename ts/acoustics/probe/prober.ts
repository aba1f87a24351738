// Keeps the probe's readings of the listener and of each source up to date, within the time that it is given.

import { PackedOcclusion, PackedPair, Probe, SightLines, SpecularEnergy, Wall } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import type { Conditions, SourceTraits } from "../conditions.ts";
import { GRAZING_GAIN, kurzeAnderson } from "../diffraction/kurze-anderson.ts";
import type { Kernels, RayCaster } from "../kernels.ts";
import { mixBands, perBand, readBands } from "../math/bands.ts";
import { distance, dot, readVector, type Vector, writeVector } from "../math/vector.ts";
import type { Occlusion } from "../path.ts";
import { LISTENER_REACH_METRES } from "../placement/placement.ts";
import { writeRadii } from "../source-listener-pair.ts";
import type { ProbeReading } from "./reading.ts";
import { castProbe, mixRooms, NO_ROOM, type Room, roomOf } from "./room.ts";
import { guessSourceReverb, type ListenerSide, mixSourceReverbs, sourceReverbOf } from "./source-reverb.ts";

/** Where and when rays are cast. */
export interface ProbeContext {
  rayCaster: RayCaster;
  conditions: Conditions;
  listener: Vector;
  seconds: number;
}

export interface ProbedSource {
  position: Vector;
  traits: SourceTraits;
  /** Undefined until it has been read. */
  probed?: ProbeState;
}

interface ProbeState {
  reading: ProbeReading;
  occlusionAtSeconds: number;
  /** Undefined while its room is only guessed. */
  lastProbe?: { seconds: number; source: Vector; listener: Vector; clearShare: number };
}

// The limits below are chosen by hand. Probing more often and smoothing less follow a change sooner, but cost the main
// thread more and make the sound less steady.

/** Between two probes of the listener, or of a source that has moved. */
const PROBE_SECONDS = 0.5;
/** Where nothing is known to have moved, a source is probed only this often. */
const STILL_PROBE_SECONDS = 2;
/** A listener who has gone this far does not wait for the next probe. */
const ELSEWHERE_METRES = 5;
/** A source counts as moved after this distance, or after this change in the clear share of its beam. */
const MOVED_METRES = 0.25;
const MOVED_CLEAR_SHARE = 0.1;
/** Between two measurements of a source's occlusion: just under a tick. */
const OCCLUSION_SECONDS = 0.045;
/** Time constants. A value goes nine tenths of the way in 2.3 of these. */
const ROOM_EASING_SECONDS = 0.4;
const OCCLUSION_EASING_SECONDS = 0.05;
/** Smoothing stops this near to its target, so that the source can come to rest. */
const SETTLED_SHARE = 0.01;
/** The weight of a new probe against the earlier ones. */
const NEW_PROBE_SHARE = { moved: 0.7, still: 0.25 };
/** Two planes within about 1° and this distance are the same wall. */
const SAME_WALL = { cosine: 0.9998, metres: 0.03 };
/** Rays that measure the transmission between the source's room and the listener's. */
const RAYS_THROUGH_WALLS = 16;
const WALL_KEYS = 2 ** 30;

/** The sound that goes round an obstacle keeps the direction and the delay of the straight line. */
function occlusionOf(measured: Float64Array, { diffraction, speedOfSound }: Conditions): Occlusion {
  const clearShare = measured[PackedOcclusion.clearShare];
  const pathDifference = measured[PackedOcclusion.pathDifference];
  let openGain: BandValues = [clearShare, clearShare, clearShare];
  if (diffraction && measured[PackedOcclusion.centreIsClear])
    openGain = perBand(() => Math.max(clearShare, GRAZING_GAIN));
  else if (diffraction && pathDifference >= 0) openGain = kurzeAnderson(pathDifference, speedOfSound);
  const transmittedGain = readBands(measured, PackedOcclusion.transmittedGain);
  return { clearShare, transmittedGain, openGain, diffractionPaths: [] };
}

function easeOcclusion(from: Occlusion, to: Occlusion, seconds: number): Occlusion {
  const isNear = (a: number, b: number) => Math.abs(a - b) <= SETTLED_SHARE * b + 1e-6;
  const hasArrived =
    isNear(from.clearShare, to.clearShare) &&
    from.transmittedGain.every((gain, band) => isNear(gain, to.transmittedGain[band])) &&
    from.openGain.every((gain, band) => isNear(gain, to.openGain[band]));
  // Once the obstacle is gone, a last sliver of occlusion would keep its tap for ever.
  if (hasArrived) return to.clearShare === 1 && from.clearShare < 1 ? to : from;
  const share = 1 - Math.exp(-seconds / OCCLUSION_EASING_SECONDS);
  return {
    clearShare: from.clearShare + share * (to.clearShare - from.clearShare),
    transmittedGain: mixBands(from.transmittedGain, to.transmittedGain, share),
    openGain: mixBands(from.openGain, to.openGain, share),
    diffractionPaths: [],
  };
}

export class Prober {
  /** The room round the listener, smoothed. */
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

  /** The next reading of the listener's room is not smoothed. */
  cut(): void {
    this.latest = undefined;
  }

  /** A camera that is pressed into a wall is heard from where it last was in the air. */
  positionInAir(rayCaster: RayCaster, listener: Vector): Vector {
    const isBuried = this.kernels.isBuried(rayCaster, Float64Array.of(listener.x, listener.y, listener.z));
    if (!isBuried) this.lastInAir = listener;
    return this.lastInAir && distance(this.lastInAir, listener) < LISTENER_REACH_METRES ? this.lastInAir : listener;
  }

  /** Returns whether it has cast a probe. */
  followListener({ rayCaster, conditions, listener, seconds }: ProbeContext): boolean {
    const isDue = !this.knowsRoomAt(listener) || seconds - (this.latest?.seconds ?? 0) >= PROBE_SECONDS;
    if (this.latest)
      this.room = mixRooms(
        this.room,
        this.latest.room,
        1 - Math.exp((this.easedAtSeconds - seconds) / ROOM_EASING_SECONDS),
      );
    this.easedAtSeconds = seconds;
    if (!isDue) return false;
    const { sums, ends } = castProbe(this.kernels, rayCaster, conditions, {
      origin: listener,
      ignoredBody: 0,
      seed: this.probes++,
    });
    const room = roomOf(sums, conditions);
    if (!this.latest) this.room = room;
    this.latest = { room, ends, listener, seconds };
    return true;
  }

  needsOcclusion({ probed }: ProbedSource, { seconds }: ProbeContext): boolean {
    return !probed || seconds - probed.occlusionAtSeconds >= OCCLUSION_SECONDS;
  }

  needsProbe({ probed, position }: ProbedSource, { seconds, listener }: ProbeContext): boolean {
    if (!probed?.lastProbe) return true;
    const age = seconds - probed.lastProbe.seconds;
    return age >= STILL_PROBE_SECONDS || (age >= PROBE_SECONDS && this.hasMoved(probed, position, listener));
  }

  /** Returns the same reading where nothing has changed. Without `castsProbe`, it casts only a few rays. */
  read(probedSource: ProbedSource, context: ProbeContext, castsProbe: boolean): ProbeReading {
    const { kernels } = this;
    const { rayCaster, conditions, seconds, listener } = context;
    const before = probedSource.probed;
    const packedPair = this.packPair(probedSource, context);
    const measured = new Float64Array(PackedOcclusion.size);
    kernels.probeOcclusion(rayCaster, packedPair, measured);
    const found = occlusionOf(measured, conditions);
    const occlusion = before
      ? easeOcclusion(before.reading.occlusion, found, seconds - before.occlusionAtSeconds)
      : found;

    let reading = before?.reading;
    if (!reading || (!before?.lastProbe && occlusion !== reading.occlusion)) {
      const sourceReverb = guessSourceReverb(this.room, occlusion.clearShare, conditions);
      const nothing = new Float64Array(0);
      reading = {
        occlusion,
        walls: nothing,
        wallKeys: [],
        specularEnergy: nothing,
        room: this.room,
        sourceReverb,
        listenerRoom: this.room,
      };
    }
    if (occlusion !== reading.occlusion) reading = { ...reading, occlusion };
    if (castsProbe) reading = this.probe(probedSource, reading, packedPair, context);
    const specularEnergy = new Float64Array(reading.wallKeys.length * SpecularEnergy.stride);
    if (specularEnergy.length > 0) kernels.checkSpecularPaths(rayCaster, packedPair, reading.walls, specularEnergy);
    const known = reading.specularEnergy;
    if (castsProbe || specularEnergy.some((energy, at) => energy !== known[at]))
      reading = { ...reading, specularEnergy };

    const lastProbe = castsProbe
      ? { seconds, source: probedSource.position, listener, clearShare: found.clearShare }
      : before?.lastProbe;
    probedSource.probed = { reading, occlusionAtSeconds: seconds, lastProbe };
    return reading;
  }

  private hasMoved({ lastProbe, reading }: ProbeState, source: Vector, listener: Vector): boolean {
    if (!lastProbe) return true;
    const metres = distance(lastProbe.source, source) + distance(lastProbe.listener, listener);
    return metres > MOVED_METRES || Math.abs(lastProbe.clearShare - reading.occlusion.clearShare) > MOVED_CLEAR_SHARE;
  }

  private packPair({ position, traits }: ProbedSource, { rayCaster, listener }: ProbeContext): Float64Array {
    const packedPair = new Float64Array(PackedPair.size);
    writeVector(packedPair, PackedPair.source, position);
    writeVector(packedPair, PackedPair.listener, listener);
    writeRadii(packedPair, traits);
    packedPair[PackedPair.ignoredBody] = traits.probeBody;
    this.kernels.placeSourceByRays(rayCaster, packedPair);
    return packedPair;
  }

  private probe(
    { probed, position, traits }: ProbedSource,
    before: ProbeReading,
    packedPair: Float64Array,
    context: ProbeContext,
  ): ProbeReading {
    const { rayCaster, conditions, listener } = context;
    const origin = readVector(packedPair, PackedPair.source);
    const { sums } = castProbe(this.kernels, rayCaster, conditions, {
      origin,
      listener,
      ignoredBody: traits.probeBody,
      seed: this.probes++,
    });
    let room = roomOf(sums, conditions);
    const lookAcross = () => this.lookAcross(rayCaster, origin, traits.probeBody);
    const listenerSide = { metres: distance(origin, listener), room: this.latest?.room ?? this.room, lookAcross };
    let sourceReverb = sourceReverbOf(sums, room, conditions, listenerSide);
    if (probed?.lastProbe) {
      const share = this.hasMoved(probed, position, listener) ? NEW_PROBE_SHARE.moved : NEW_PROBE_SHARE.still;
      room = mixRooms(before.room, room, share);
      sourceReverb = mixSourceReverbs(before.sourceReverb, sourceReverb, share);
    }
    const walls = sums.slice(Probe.walls, Probe.walls + sums[Probe.wallCount] * Wall.stride);
    return {
      ...before,
      room,
      sourceReverb,
      walls,
      wallKeys: this.keysOf(walls, before, origin),
      listenerRoom: this.room,
    };
  }

  private lookAcross(
    rayCaster: RayCaster,
    source: Vector,
    ignoredBody: number,
  ): ReturnType<ListenerSide["lookAcross"]> {
    // In the open or in rock there are no such points, and the straight line has to do.
    const ends = this.latest?.ends;
    if (!ends?.length) return { clearShare: 0 };
    const rays = new Float64Array(SightLines.size);
    writeVector(rays, SightLines.from, source);
    rays[SightLines.ignoredBody] = ignoredBody;
    const transmitted = new Float64Array(3);
    this.kernels.meanTransmitted(rayCaster, rays, ends, RAYS_THROUGH_WALLS, transmitted);
    return {
      clearShare: this.kernels.countClear(rayCaster, rays, ends) / (ends.length / 3),
      transmitted: readBands(transmitted, 0),
    };
  }

  /** A wall that is found again keeps its key, so that its reflection glides. */
  private keysOf(walls: Float64Array, before: ProbeReading, near: Vector): number[] {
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
