// One source's late field: an echogram averaged over batches of the listener's rays, and the slopes that fit it.

import { DecayCurves, Survey } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { type Chains, newEchogram } from "../kernels.ts";
import { perBand, readBands } from "../math/bands.ts";
import { distance, readVector, type Vector } from "../math/vector.ts";
import { FORGETTING_METRES, SAME_PLACE_METRES, type WeightedBatch } from "../ray-cache.ts";
import type { Encounter } from "../source-listener-pair.ts";
import { TUNING } from "../tuning.ts";
import { fitDecay } from "./decay-fit.ts";
import type { Tail } from "./reverb-parameters.ts";

export interface LateState {
  echogram: Float64Array;
  /** How many batches it is worth. */
  weight: number;
  /** The serials of the batches in it. */
  gathered: number[];
  /** True while it holds nothing from another place or an earlier world. */
  isPure: boolean;
  survey: Float64Array;
  /** Where things stood at the last change. Undefined before the first gathering. */
  last?: { source: Vector; listener: Vector; stir: number; premise: string; surveyedAt: Vector };
  /** The reverberant energy of the source's own space, eased. */
  ownEnergy: BandValues;
}

/** A new sound stops gathering at this many rays, which settle its level to about 0.1 dB. */
const ENOUGH_RAYS = 6000;
/** A sounding source gathers this many batches a tick at most, and a moving one until it has this weight. */
const BATCHES_PER_TICK = 3;
const FAINTEST_WEIGHT = 0.02;
const SURVEY_BOUNCES = 5;
const RESURVEY_METRES = 0.3;
const OWN_ENERGY_EASING = 0.3;

export function newLateState(): LateState {
  return {
    echogram: newEchogram(),
    weight: 0,
    gathered: [],
    isPure: false,
    survey: new Float64Array(Survey.size),
    ownEnergy: [0, 0, 0],
  };
}

function beyondNoise(metres: number): number {
  return metres < SAME_PLACE_METRES ? 0 : metres;
}

/** Discounts the echogram by how far things have moved. Returns whether the source has. */
function forget(state: LateState, { scene, source, pair, traits }: Encounter): boolean {
  const { kernels, stage, listener, field, conditions } = scene;
  const { last } = state;
  const premise = `${field.premise} ${field.isThin} ${conditions.early} ${traits.carrier}`;
  if (last?.premise !== premise) {
    kernels.surveySource(stage.world, pair, SURVEY_BOUNCES, state.survey);
    if (!last) state.ownEnergy = readBands(state.survey, Survey.reverberantEnergy);
    state.last = { source, listener: listener.position, stir: stage.stir, premise, surveyedAt: source };
    Object.assign(state, { weight: 0, gathered: [], isPure: scene.isSettled });
    return false;
  }

  const sourceMetres = beyondNoise(distance(last.source, source));
  const otherMetres = beyondNoise(distance(last.listener, listener.position)) + stage.stir - last.stir;
  if (sourceMetres + otherMetres === 0) {
    if (!state.isPure && scene.isSettled) Object.assign(state, { weight: 0, gathered: [], isPure: true });
    return false;
  }
  if (sourceMetres > 0 || stage.stir !== last.stir) {
    const isElsewhere = distance(last.surveyedAt, source) + stage.stir - last.stir > RESURVEY_METRES;
    kernels.surveySource(stage.world, pair, isElsewhere ? SURVEY_BOUNCES : 0, state.survey);
    if (isElsewhere) last.surveyedAt = source;
  }
  Object.assign(last, { source, listener: listener.position, stir: stage.stir });
  state.weight *= Math.exp(-Math.max(sourceMetres, otherMetres) / FORGETTING_METRES);
  state.isPure = false;
  return sourceMetres > 0;
}

function gather(state: LateState, { scene, pair }: Encounter, batch: WeightedBatch, carried: Chains): number {
  state.weight = Math.min(state.weight + batch.weight, TUNING.keptBatches);
  state.gathered = [batch.serial, ...state.gathered.slice(0, TUNING.keptBatches - 1)];
  const share = batch.weight / state.weight;
  return scene.kernels.gatherEchogram(
    scene.stage.world,
    batch.rays,
    carried,
    pair,
    state.survey,
    share,
    state.echogram,
  );
}

/** Brings the echogram up to date, without the paths that taps carry. Returns false once there is nothing left to do. */
export function updateEchogram(state: LateState, encounter: Encounter, carried: Chains): boolean {
  const { batches, isSettled } = encounter.scene;
  const isNew = !state.last;
  const sourceMoved = forget(state, encounter);
  const surveyed = readBands(state.survey, Survey.reverberantEnergy);
  const isEasing = surveyed.some((energy, band) => Math.abs(energy - state.ownEnergy[band]) > 0.01 * energy + 1e-9);
  if (isEasing)
    state.ownEnergy = perBand(
      (band) => state.ownEnergy[band] + OWN_ENERGY_EASING * (surveyed[band] - state.ownEnergy[band]),
    );

  const heaviest = Math.max(...batches.map((batch) => batch.weight));
  const useful = batches.filter((batch) => batch.weight >= FAINTEST_WEIGHT * heaviest);
  let waiting = useful.filter((batch) => !state.gathered.includes(batch.serial));
  // The same rays tell something new of a source that has moved.
  if (sourceMoved && waiting.length < BATCHES_PER_TICK && state.weight < BATCHES_PER_TICK) {
    waiting = [...waiting, ...useful.filter((batch) => !waiting.includes(batch))];
  } else if (sourceMoved && waiting.length === 0) {
    state.gathered = [];
    waiting = useful;
  }
  let rays = 0;
  for (const [index, batch] of waiting.entries()) {
    const isEnough = isNew
      ? rays >= ENOUGH_RAYS
      : index === BATCHES_PER_TICK || (sourceMoved && index > 0 && state.weight >= BATCHES_PER_TICK);
    if (isEnough) break;
    rays += gather(state, encounter, batch, carried);
  }
  return waiting.length > 0 || isEasing || !isSettled || !state.isPure;
}

/** `folded` holds the echoes that found no room among the taps. */
export function fitTail(state: LateState, encounter: Encounter, folded: Float64Array): Tail {
  const { crossings, stepCount } = DecayCurves;
  const curves = new Float64Array(crossings + 3 * stepCount);
  const tracedSeconds = TUNING.longestDecaySeconds - encounter.straight.delaySeconds;
  encounter.scene.kernels.integrateDecay(state.echogram, folded, tracedSeconds, curves);
  const energy = readBands(curves, DecayCurves.energy);
  const fits = [0, 1, 2].map((band) => {
    const times = curves.subarray(crossings + band * stepCount, crossings + (band + 1) * stepCount);
    return fitDecay(times, curves[DecayCurves.firstSeconds + band]);
  });
  // Behind a wall there may be nothing but bass.
  const leading = energy[1] > 1e-4 * energy[0] ? 1 : 0;
  return {
    energy,
    fits,
    onsetSeconds: fits[leading].onsetSeconds,
    direction: readVector(curves, DecayCurves.direction),
  };
}
