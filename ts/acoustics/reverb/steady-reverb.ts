// Holds a passenger's late reverb steady. Aboard a moving vehicle, rays are traced anew for as long as the world goes
// by. Each new fit of their noise would shift the phase of a steady tone in the reverb, which is heard as pitch.

import type { BandValues } from "../../shared/materials.ts";
import { MID, perBand } from "../math/bands.ts";
import { distance, type Vector } from "../math/vector.ts";
import { SAME_PLACE_METRES } from "../ray-cache.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import { jointDecaySeconds } from "./decay-fit.ts";
import type { LateReverb } from "./reverb-parameters.ts";

export interface SteadyReverb {
  reverb: LateReverb;
  /** What it was traced for. */
  source: Vector;
  listener: Vector;
  /** How far later fits have been from it, smoothed: the logarithms of the ratios. */
  energyDrift: BandValues;
  decayDrift: BandValues;
}

/**
 * A band is kept until it is off by 1 dB or 15 % of decay. The low band is noisier, and is allowed twice that. Chosen
 * by hand: less lets noise through, and more misses real changes.
 */
const MAX_DRIFT = { energy: Math.LN10 / 10, decay: Math.log(1.15), byBand: [2, 1, 1] };
/** The weight of each new fit in the drift. Chosen by hand: more reacts sooner, also to noise. */
const DRIFT_EASING = 0.2;
/** Makes two silent bands alike. */
const TINY = 1e-12;

const logRatio = (now: number, kept: number) => Math.log((now + TINY) / (kept + TINY));
const eased = (last: number, now: number) => last + DRIFT_EASING * (now - last);

/** Takes from `traced` the bands that have changed, as by a door or a tunnel, and all once either end has moved aboard. */
export function steadyReverb(
  kept: SteadyReverb | undefined,
  traced: LateReverb,
  { source, scene }: SourceListenerPair,
): SteadyReverb {
  const { position: listener } = scene.listener;
  if (!kept || distance(kept.source, source) + distance(kept.listener, listener) >= SAME_PLACE_METRES)
    return { reverb: traced, source, listener, energyDrift: [0, 0, 0], decayDrift: [0, 0, 0] };
  const decayOf = ({ fits }: LateReverb, band: number) => jointDecaySeconds(fits[band].slopes);
  const energyDrift = perBand((band) =>
    eased(kept.energyDrift[band], logRatio(traced.energy[band], kept.reverb.energy[band])),
  );
  const decayDrift = perBand((band) =>
    eased(kept.decayDrift[band], logRatio(decayOf(traced, band), decayOf(kept.reverb, band))),
  );
  const holds = MAX_DRIFT.byBand.map(
    (times, band) =>
      Math.abs(energyDrift[band]) < times * MAX_DRIFT.energy && Math.abs(decayDrift[band]) < times * MAX_DRIFT.decay,
  );
  const byBand = holds.map((isKept) => (isKept ? kept.reverb : traced));
  return {
    ...kept,
    reverb: {
      ...byBand[MID],
      energy: perBand((band) => byBand[band].energy[band]),
      fits: byBand.map(({ fits }, band) => fits[band]),
    },
    energyDrift: perBand((band) => (holds[band] ? energyDrift[band] : 0)),
    decayDrift: perBand((band) => (holds[band] ? decayDrift[band] : 0)),
  };
}
