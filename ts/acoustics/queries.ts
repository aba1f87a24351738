// What game logic can ask: the same solve as a sound's, read as figures.
import { Tap, TapTable } from "../shared/layouts.ts";
import type { BandValues } from "../shared/materials.ts";
import { perBand } from "./bands.ts";
import { DEFAULT_TRAITS } from "./conditions.ts";
import { courseAtRest } from "./course.ts";
import { jointDecaySeconds } from "./decay-fit.ts";
import { AIR_KEY_LIMIT, directPaths, findShelter, newDirectState } from "./direct.ts";
import { Encounter } from "./encounter.ts";
import type { Reading } from "./probe/reading.ts";
import type { Scene } from "./scene.ts";
import { newSource, solveSource } from "./source.ts";
import { KEY_RANGE } from "./tap-table.ts";
import { distance, readVector, subtract, unit, type Vector, vector } from "./vector.ts";

/** Energies are against the source's at 1 m in the open. */
export interface Hearing {
  /** Straight, bent, or through cover. */
  directEnergy: BandValues;
  /** Echoes and tail. */
  reverberantEnergy: BandValues;
  /** What the direct sound would have with nothing in the way. */
  openEnergy: BandValues;
  /** Of the strongest direct path, or of the straight line where there is none. */
  delaySeconds: number;
  direction: Vector;
  /** The tail's T30. 0 where there is no tail. */
  decaySeconds: BandValues;
}

const PHYSICAL_FALLOFF = { exponent: 1, unitMetres: 1, loudest: Infinity, maxMetres: 0 };

/** The share of a sound's direct energy that cover leaves, in the low and mid bands. Far cheaper than `hear`. */
export function shareHeard(scene: Scene, position: Vector, reading?: Reading): number {
  const encounter = new Encounter(scene, DEFAULT_TRAITS, courseAtRest({ position, forwards: vector(0, 0, -1) }));
  const state = newDirectState();
  const shelter = reading?.shelter ?? findShelter(state, encounter, scene.conditions.diffraction, true);
  const paths = directPaths(state, encounter, shelter, 0);
  const energyOf = ({ gain }: { gain: BandValues }) => gain[0] ** 2 + gain[1] ** 2;
  return paths.reduce((sum, path) => sum + energyOf(path), 0) / energyOf(encounter.straight) || 0;
}

export function hear(scene: Scene, position: Vector, reading?: Reading): Hearing {
  const traits = { ...DEFAULT_TRAITS, falloff: PHYSICAL_FALLOFF };
  const source = newSource(traits, { position, forwards: vector(0, 0, -1) }, scene);
  const { table } = solveSource({ ...source, reading }, scene);
  const { listener, conditions } = scene;
  const metres = distance(position, listener.position);
  const heard = {
    delaySeconds: metres / conditions.speedOfSound,
    direction: unit(subtract(position, listener.position)),
  };
  const [direct, echoes] = [new Float64Array(3), new Float64Array(3)];
  let strongest = 0;
  for (let row = TapTable.taps; row < table.length; row += Tap.stride) {
    const isDirect = table[row + Tap.key] % KEY_RANGE < AIR_KEY_LIMIT;
    for (let band = 0; band < 3; band++) (isDirect ? direct : echoes)[band] += table[row + Tap.gain + band] ** 2;
    if (!isDirect || table[row + Tap.gain + 1] <= strongest) continue;
    strongest = table[row + Tap.gain + 1];
    heard.delaySeconds = table[row + Tap.delaySeconds];
    heard.direction = readVector(table, row + Tap.direction);
  }
  const slopesOf = (band: number) =>
    [0, 3].map((slope) => ({
      share: table[TapTable.lateEnergy + slope + band],
      decaySeconds: table[TapTable.lateDecaySeconds + slope + band],
    }));
  return {
    ...heard,
    directEnergy: perBand((band) => direct[band]),
    reverberantEnergy: perBand((band) => slopesOf(band).reduce((sum, { share }) => sum + share, echoes[band])),
    openEnergy: perBand(
      (band) => Math.exp(-conditions.airPerMetre[band] * metres) / Math.max(metres, traits.radiusMetres) ** 2,
    ),
    decaySeconds: perBand((band) => jointDecaySeconds(slopesOf(band))),
  };
}
