// The direct sound and the echoes of one source, from whichever early engine is on.
import { Tap } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { type DirectState, directPaths, findShelter, newDirectState } from "../direct/direct-sound.ts";
import { type Chains, newEchogram } from "../kernels.ts";
import { perBand } from "../math/bands.ts";
import type { KeyedPath } from "../path.ts";
import { mirroredPaths, type Reading } from "../probe/reading.ts";
import type { Encounter } from "../source-listener-pair.ts";
import { energyOfRows, tapRows } from "../tap-table.ts";
import { TUNING } from "../tuning.ts";
import { solveImageSources } from "./image-sources.ts";

export interface EarlyState {
  direct: DirectState;
  /** The last traced echoes, which keep their places in a close contest. */
  echoes: Float64Array;
  echoCount: number;
}

export interface EarlySound {
  /** Tap rows. */
  direct: Float64Array;
  echoes: Float64Array;
  /** An echogram of the echoes that found no room among the taps. */
  folded: Float64Array;
  /** The paths that the late field must leave out. */
  carried: Chains;
}

export interface Motion {
  /** How far the source, the listener and the bodies have gone since the last solve. */
  metres: number;
  /** True for the first solve, after an edit, and for the last before everything rests. */
  isThorough: boolean;
}

export function newEarlyState(): EarlyState {
  return { direct: newDirectState(), echoes: new Float64Array(TUNING.reflectionTaps * Tap.stride), echoCount: 0 };
}

function strongest(paths: KeyedPath[]): KeyedPath[] {
  return paths.toSorted((a, b) => b.gain[1] - a.gain[1]);
}

export function solveEarly(state: EarlyState, encounter: Encounter, motion: Motion): EarlySound {
  const { kernels, stage, field, conditions, layout, usedChains } = encounter.scene;
  const folded = newEchogram();
  const authored = conditions.early === "ism" ? layout : undefined;
  let shelter = findShelter(state.direct, encounter, conditions.diffraction, motion.isThorough);
  let echoes: Float64Array = new Float64Array(0);
  let carried = field.chains;

  if (conditions.early === "traced") {
    const { pair, past, notes } = encounter;
    state.echoCount = (notes ?? kernels).solveReflections(
      stage.world,
      carried,
      pair,
      past,
      state.echoes,
      state.echoCount,
      folded,
      usedChains,
    );
    echoes = state.echoes.subarray(0, state.echoCount * Tap.stride);
  } else {
    const solved = authored && solveImageSources(authored, encounter, shelter);
    shelter = solved?.shelter ?? shelter;
    echoes = tapRows(strongest(solved?.echoes ?? []));
    // Images stand for the mirror paths of the colliders. Without them, those paths belong to the tail.
    if (echoes.length === 0) carried = kernels.noChains();
  }
  return { direct: tapRows(directPaths(state.direct, encounter, shelter, motion.metres)), echoes, folded, carried };
}

/** The same from a reading of the probe. `untapped` is the energy of the echoes that belongs to the tail. */
export function probeEarly(
  state: EarlyState,
  encounter: Encounter,
  reading: Reading,
  movedMetres: number,
): Pick<EarlySound, "direct" | "echoes"> & { untapped: BandValues } {
  const { conditions, layout } = encounter.scene;
  const mirrored = tapRows(strongest(mirroredPaths(reading, encounter)));
  const solved =
    conditions.early === "ism" && layout ? solveImageSources(layout, encounter, reading.shelter) : undefined;
  const echoes = conditions.early === "traced" ? mirrored : tapRows(strongest(solved?.echoes ?? []));
  const [found, tapped] = [energyOfRows(mirrored), energyOfRows(echoes)];
  const direct = tapRows(directPaths(state.direct, encounter, solved?.shelter ?? reading.shelter, movedMetres));
  return { direct, echoes, untapped: perBand((band) => found[band] - tapped[band]) };
}
