// The direct sound and the early reflections of one source, from whichever early engine is on.
import { Tap } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { hasDiffractedPaths, isWaitingForSearch } from "../diffraction/diffraction.ts";
import { type DirectState, directPaths, findOcclusion, newDirectState } from "../direct/direct-sound.ts";
import { type Chains, newEchogram } from "../kernels.ts";
import { perBand } from "../math/bands.ts";
import { newSlewState, type SlewState, slewTaps } from "../motion/slew.ts";
import type { KeyedPath, MotionSinceSolve } from "../path.ts";
import { type ProbeReading, specularPaths } from "../probe/reading.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { energyOfRows, tapRows } from "../tap-table.ts";
import { TUNING } from "../tuning.ts";
import { withDiffractedReflections } from "./diffracted-reflections.ts";
import { solveImageSources } from "./image-sources.ts";

export interface EarlyState {
  direct: DirectState;
  slew: SlewState;
  /** The last traced reflections. They keep their taps against new ones that are only a little stronger. */
  reflections: Float64Array;
  reflectionCount: number;
}

export interface EarlySound {
  /** Tap rows. */
  direct: Float64Array;
  reflections: Float64Array;
  /** An echogram of the reflections that did not fit among the taps. */
  overflow: Float64Array;
  /** The paths that are counted here, and that the late reverb must leave out. */
  tappedChains: Chains;
  /** Another solve would change them, though nothing moves. */
  isSettling: boolean;
}

const NOTHING = new Float64Array(0);

export function newEarlyState(): EarlyState {
  return {
    direct: newDirectState(),
    slew: newSlewState(),
    reflections: new Float64Array(TUNING.reflectionTaps * Tap.stride),
    reflectionCount: 0,
  };
}

function strongest(paths: KeyedPath[]): KeyedPath[] {
  return paths.toSorted((a, b) => b.gain[1] - a.gain[1]);
}

/** Without `isFull`, the weakest new reflections wait for a later solve, and `overflow` is empty. */
export function solveEarly(
  state: EarlyState,
  pair: SourceListenerPair,
  motion: MotionSinceSolve,
  isFull: boolean,
): EarlySound {
  const { kernels, geometry, rayCache, conditions, roomLayout, usedChains } = pair.scene;
  const overflow = isFull ? newEchogram() : NOTHING;
  const authored = conditions.early === "ism" ? roomLayout : undefined;
  let occlusion = findOcclusion(state.direct, pair, motion, {
    diffracts: conditions.diffraction,
    // They are most of what is heard behind a barrier, so even the quickest start has them.
    reflects: conditions.early === "traced" || conditions.usesQuickDiffraction === true,
  });
  let reflections: Float64Array = NOTHING;
  let tappedChains = rayCache.chains;

  if (conditions.early === "traced") {
    const { packedPair, waypoints, recorder } = pair;
    state.reflectionCount = (recorder ?? kernels).solveReflections(
      geometry.world,
      tappedChains,
      packedPair,
      waypoints,
      state.reflections,
      state.reflectionCount,
      overflow,
      usedChains,
    );
    reflections = state.reflections.subarray(0, state.reflectionCount * Tap.stride);
  } else {
    const solved = authored && solveImageSources(authored, pair, occlusion);
    occlusion = solved?.occlusion ?? occlusion;
    reflections = tapRows(strongest(solved?.reflections ?? []));
    // Image sources stand for the colliders' specular paths. Without any, those paths belong to the late reverb.
    if (reflections.length === 0) tappedChains = kernels.noChains();
  }
  const direct = tapRows(directPaths(state.direct, pair, occlusion, motion.metres));
  reflections = withDiffractedReflections(state.direct, pair, reflections);
  const isDiffracted = hasDiffractedPaths(state.direct.diffraction);
  const played = slewTaps(state.slew, pair, motion, { direct, reflections, isDiffracted });
  const isSettling = state.slew.heldSteps > 0 || isWaitingForSearch(state.direct.diffraction);
  return { direct: played.direct, reflections: played.reflections, overflow, tappedChains, isSettling };
}

/**
 * The same from a reading of the probe. `untapped` is the energy of the reflections that belongs to the late reverb.
 */
export function probeEarly(
  state: EarlyState,
  pair: SourceListenerPair,
  reading: ProbeReading,
  movedMetres: number,
): Pick<EarlySound, "direct" | "reflections"> & { untapped: BandValues } {
  const { conditions, roomLayout } = pair.scene;
  const specular = tapRows(strongest(specularPaths(reading, pair)));
  const solved =
    conditions.early === "ism" && roomLayout ? solveImageSources(roomLayout, pair, reading.occlusion) : undefined;
  const reflections = conditions.early === "traced" ? specular : tapRows(strongest(solved?.reflections ?? []));
  const [found, tapped] = [energyOfRows(specular), energyOfRows(reflections)];
  const direct = tapRows(directPaths(state.direct, pair, solved?.occlusion ?? reading.occlusion, movedMetres));
  // The probe eases its own readings.
  Object.assign(state.slew, { solvedAtSeconds: undefined, heldSteps: 0, dbPerSecond: 0 });
  return { direct, reflections, untapped: perBand((band) => found[band] - tapped[band]) };
}
