// What the probe knows of one source, and the taps and tail that it makes of that.
import { Mirroring, Wall } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { AIR_KEY_LIMIT } from "../direct/direct-sound.ts";
import { perBand } from "../math/bands.ts";
import { add, dot, readVector, scale, subtract, unit, type Vector } from "../math/vector.ts";
import type { KeyedPath, Shelter } from "../path.ts";
import type { Tail } from "../reverb/reverb-parameters.ts";
import type { Encounter } from "../source-listener-pair.ts";
import type { Room } from "./room.ts";
import type { Reach } from "./source-reverb.ts";

/** Plain data: the main thread casts the rays, and either thread solves the source from this. */
export interface Reading {
  shelter: Shelter;
  /** Rows of `Wall`, with a key and a row of `Mirroring` for each. */
  walls: Float64Array;
  wallKeys: number[];
  mirrored: Float64Array;
  room: Room;
  reach: Reach;
  listenerRoom: Room;
}

/** The reverb has no shorter decay. It stands for the scatter off open ground. */
const SHORTEST_DECAY_SECONDS = 0.07;
const SIDES_OF_A_ROOM = 6;

const imageOf = (point: Vector, normal: Vector, offset: number) =>
  add(point, scale(normal, 2 * (offset - dot(normal, point))));

export function mirroredPaths({ walls, wallKeys, mirrored }: Reading, encounter: Encounter): KeyedPath[] {
  const { source, scene } = encounter;
  const listener = scene.listener.position;
  const paths: KeyedPath[] = [];
  for (let index = 0; index < wallKeys.length; index++) {
    const at = index * Mirroring.stride;
    if (mirrored[at] + mirrored[at + 1] + mirrored[at + 2] === 0) continue;
    const normal = readVector(walls, index * Wall.stride + Wall.normal);
    const offset = walls[index * Wall.stride + Wall.offset];
    const arrival = unit(subtract(imageOf(source, normal, offset), listener));
    // With any rest of the way, however short, the path keeps our direction of arrival.
    const path = encounter.pathVia(imageOf(listener, normal, offset), Number.MIN_VALUE, arrival);
    const gain = perBand((band) => path.gain[band] * Math.sqrt(mirrored[at + band]));
    const key = AIR_KEY_LIMIT + wallKeys[index];
    encounter.notes?.echo(key, [
      add(listener, scale(arrival, (offset - dot(normal, listener)) / dot(normal, arrival) || 0)),
    ]);
    paths.push({ ...path, key, gain });
  }
  return paths;
}

/** What the source's room sends through the wall between them, and the listener's room makes of it. */
function throughWall({ shelter, room, reach, listenerRoom }: Reading, metres: number): BandValues {
  const covered = 1 - shelter.clearShare;
  const areaOf = ({ cubicMetres, freePathMetres }: Room) => (4 * cubicMetres) / freePathMetres || 0;
  const [own, listeners] = [areaOf(room), areaOf(listenerRoom)];
  const radiated = Math.min(0.5, own / SIDES_OF_A_ROOM / (8 * Math.PI * metres * metres));
  const sharedSide = Math.min(1, own / listeners || 0) / SIDES_OF_A_ROOM;
  return perBand((band) => {
    const absorption = listenerRoom.absorption[band];
    const passed = reach.passed?.[band] ?? (covered > 0 ? Math.min(shelter.through[band] ** 2 / covered, 1) : 0);
    const gain = radiated + (sharedSide * (1 - absorption)) / absorption;
    return room.reverberantEnergy[band] * passed * gain * (1 - reach.visibleShare);
  });
}

/** `untapped` is the energy of first echoes that no tap carries. It is negative where taps carry more. */
export function tailOf(reading: Reading, { metres }: Encounter, untapped: BandValues): Tail {
  const { room, reach, listenerRoom } = reading;
  const passed = throughWall(reading, metres);
  const { onsetSeconds, direction } = reach;
  const energy = perBand((band) => Math.max(reach.energy[band] + untapped[band], 0) + passed[band]);
  const fits = [0, 1, 2].map((band): Tail["fits"][number] => {
    const own = Math.max(room.decaySeconds[band], SHORTEST_DECAY_SECONDS);
    const heardIn = listenerRoom.decaySeconds[band];
    // From another room, sound lasts as long as the livelier of the two.
    const decaySeconds = own + Math.max(heardIn - own, 0) * (1 - reach.visibleShare);
    return { onsetSeconds, slopes: [{ share: 1, decaySeconds }] };
  });
  return { energy, fits, onsetSeconds, direction };
}
