// Aboard a moving vehicle the rays are renewed for as long as the world goes by. Each new fit of their noise would
// shift the phase of a steady tone in the reverb, which is heard as pitch. So a passenger's tail is kept while it holds.
import type { BandValues } from "../../shared/materials.ts";
import { perBand } from "../math/bands.ts";
import { distance, type Vector } from "../math/vector.ts";
import { SAME_PLACE_METRES } from "../ray-cache.ts";
import type { Encounter } from "../source-listener-pair.ts";
import { jointDecaySeconds } from "./decay-fit.ts";
import type { Tail } from "./reverb-parameters.ts";

export interface SteadyTail {
  tail: Tail;
  /** What it was traced for. */
  source: Vector;
  listener: Vector;
  /** How far later tails have been from it, eased: the logarithms of the ratios. */
  energyDrift: BandValues;
  decayDrift: BandValues;
}

/** 1 dB and 15 %. The low band is noisier, and is allowed twice that. */
const MOST_DRIFT = { energy: Math.LN10 / 10, decay: Math.log(1.15), byBand: [2, 1, 1] };
const DRIFT_EASING = 0.2;
const MID = 1;
/** Makes two silent bands alike. */
const TINY = 1e-12;

const logRatio = (now: number, kept: number) => Math.log((now + TINY) / (kept + TINY));
const eased = (last: number, now: number) => last + DRIFT_EASING * (now - last);

/** Takes from `traced` the bands that have changed, as by a door or a tunnel, and all once either end has moved aboard. */
export function steadyTail(kept: SteadyTail | undefined, traced: Tail, { source, scene }: Encounter): SteadyTail {
  const { position: listener } = scene.listener;
  if (!kept || distance(kept.source, source) + distance(kept.listener, listener) >= SAME_PLACE_METRES)
    return { tail: traced, source, listener, energyDrift: [0, 0, 0], decayDrift: [0, 0, 0] };
  const decayOf = ({ fits }: Tail, band: number) => jointDecaySeconds(fits[band].slopes);
  const energyDrift = perBand((band) =>
    eased(kept.energyDrift[band], logRatio(traced.energy[band], kept.tail.energy[band])),
  );
  const decayDrift = perBand((band) =>
    eased(kept.decayDrift[band], logRatio(decayOf(traced, band), decayOf(kept.tail, band))),
  );
  const holds = MOST_DRIFT.byBand.map(
    (times, band) =>
      Math.abs(energyDrift[band]) < times * MOST_DRIFT.energy && Math.abs(decayDrift[band]) < times * MOST_DRIFT.decay,
  );
  const byBand = holds.map((isKept) => (isKept ? kept.tail : traced));
  return {
    ...kept,
    tail: {
      ...byBand[MID],
      energy: perBand((band) => byBand[band].energy[band]),
      fits: byBand.map(({ fits }, band) => fits[band]),
    },
    energyDrift: perBand((band) => (holds[band] ? energyDrift[band] : 0)),
    decayDrift: perBand((band) => (holds[band] ? decayDrift[band] : 0)),
  };
}
