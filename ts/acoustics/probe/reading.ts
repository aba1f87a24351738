// What the probe knows of one source, and the taps and late reverb that follow from that.

import { SpecularEnergy, Wall } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { AIR_KEY_LIMIT } from "../direct/arrivals.ts";
import { perBand } from "../math/bands.ts";
import { add, dot, readVector, scale, subtract, unit, type Vector } from "../math/vector.ts";
import type { KeyedPath, Occlusion } from "../path.ts";
import { afterMeanCone } from "../reverb/cone-share.ts";
import { envelopeOfDecays, type LateReverb } from "../reverb/envelope.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import type { Room } from "./room.ts";
import type { SourceReverb } from "./source-reverb.ts";

/** Plain data: the main thread casts the rays, and either thread solves the source from this. */
export interface ProbeReading {
  occlusion: Occlusion;
  /** Rows of `Wall`, with a key and a row of `SpecularEnergy` for each. */
  walls: Float64Array;
  wallKeys: number[];
  specularEnergy: Float64Array;
  room: Room;
  sourceReverb: SourceReverb;
  listenerRoom: Room;
}

const SIDES_OF_A_ROOM = 6;
/** It stands for the scatter off open ground. Chosen by hand: longer makes the outdoors sound like a room. */
const SHORTEST_DECAY_SECONDS = 0.07;

const imageOf = (point: Vector, normal: Vector, offset: number) =>
  add(point, scale(normal, 2 * (offset - dot(normal, point))));

export function specularPaths(
  { walls, wallKeys, specularEnergy }: ProbeReading,
  pair: SourceListenerPair,
): KeyedPath[] {
  const { source, scene } = pair;
  const listener = scene.listener.position;
  const paths: KeyedPath[] = [];
  for (let index = 0; index < wallKeys.length; index++) {
    const at = index * SpecularEnergy.stride;
    if (specularEnergy[at] + specularEnergy[at + 1] + specularEnergy[at + 2] === 0) continue;
    const normal = readVector(walls, index * Wall.stride + Wall.normal);
    const offset = walls[index * Wall.stride + Wall.offset];
    const arrival = unit(subtract(imageOf(source, normal, offset), listener));
    // Any remaining length above zero makes the path keep this direction of arrival.
    const path = pair.pathVia(imageOf(listener, normal, offset), Number.MIN_VALUE, arrival);
    const gain = perBand((band) => path.gain[band] * Math.sqrt(specularEnergy[at + band]));
    const key = AIR_KEY_LIMIT + wallKeys[index];
    pair.recorder?.reflection(key, [
      add(listener, scale(arrival, (offset - dot(normal, listener)) / dot(normal, arrival) || 0)),
    ]);
    paths.push({ ...path, key, gain });
  }
  return paths;
}

/** The reverb that the source's room transmits through the wall between them, as the listener's room amplifies it. */
function transmittedReverb({ occlusion, room, sourceReverb, listenerRoom }: ProbeReading, metres: number): BandValues {
  const occludedShare = 1 - occlusion.clearShare;
  const areaOf = ({ cubicMetres, freePathMetres }: Room) => (4 * cubicMetres) / freePathMetres || 0;
  const [own, listeners] = [areaOf(room), areaOf(listenerRoom)];
  const radiated = Math.min(0.5, own / SIDES_OF_A_ROOM / (8 * Math.PI * metres * metres));
  const sharedSide = Math.min(1, own / listeners || 0) / SIDES_OF_A_ROOM;
  return perBand((band) => {
    const absorption = listenerRoom.absorption[band];
    const transmitted =
      sourceReverb.transmitted?.[band] ??
      (occludedShare > 0 ? Math.min(occlusion.transmittedGain[band] ** 2 / occludedShare, 1) : 0);
    const gain = radiated + (sharedSide * (1 - absorption)) / absorption;
    return room.reverberantEnergy[band] * transmitted * gain * (1 - sourceReverb.visibleShare);
  });
}

/** `untapped` is the energy of first-order reflections that no tap carries. It is negative where taps carry more. */
export function lateReverbOf(
  reading: ProbeReading,
  { metres, scene, traits }: SourceListenerPair,
  untapped: BandValues,
): LateReverb {
  const { room, sourceReverb, listenerRoom } = reading;
  const transmitted = transmittedReverb(reading, metres);
  const { onsetSeconds, direction } = sourceReverb;
  const energy = afterMeanCone(
    perBand((band) => Math.max(sourceReverb.energy[band] + untapped[band], 0) + transmitted[band]),
    traits.cone,
  );
  const decaySeconds = perBand((band) => {
    const own = Math.max(room.decaySeconds[band], SHORTEST_DECAY_SECONDS);
    // From another room, sound lasts as long as the livelier of the two.
    return own + Math.max(listenerRoom.decaySeconds[band] - own, 0) * (1 - sourceReverb.visibleShare);
  });
  const decay = { energy, decaySeconds, onsetSeconds, direction };
  return { ...envelopeOfDecays(scene.kernels, [decay], traits.overrides.decayScale), decaySeconds };
}
