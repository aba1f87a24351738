// Holds a passenger's late reverb steady. Aboard a moving vehicle, rays are traced anew for as long as the world goes
// by. Each new envelope of their noise would shift the phase of a steady tone in the reverb, which is heard as pitch.

import { EnvelopeNode } from "../../shared/layouts.ts";
import type { BandValues } from "../../shared/materials.ts";
import { perBand } from "../math/bands.ts";
import { add, distance, length, readVector, scale, type Vector, ZERO } from "../math/vector.ts";
import { SAME_PLACE_METRES } from "../ray-cache.ts";
import type { SourceListenerPair } from "../source-listener-pair.ts";
import type { LateReverb } from "./envelope.ts";

export interface SteadyReverb {
  reverb: LateReverb;
  /** What it was traced for. */
  source: Vector;
  listener: Vector;
  /** How far later envelopes have been from it, smoothed: the logarithms of the ratios. */
  energyDrift: BandValues;
  decayDrift: BandValues;
}

/**
 * It is kept until a band is off by 1 dB or 15 % of decay. The low band is noisier, and is allowed twice that. Chosen
 * by hand: less lets noise through, and more misses real changes.
 */
const MAX_DRIFT = { energy: Math.LN10 / 10, decay: Math.log(1.15), byBand: [2, 1, 1] };
/** The weight of each new envelope in the drift. Chosen by hand: more reacts sooner, also to noise. */
const DRIFT_EASING = 0.2;
/**
 * A direction that turns with the vehicle shifts a tone's phase too, so a reverb with less than this share from one side
 * is played as diffuse. Chosen by hand: more loses the side that an open window is on.
 */
const MIN_DIRECTIONAL_SHARE = 0.5;
/** Makes two silent bands alike. */
const TINY = 1e-12;

const logRatio = (now: number, kept: number) => Math.log((now + TINY) / (kept + TINY));
const eased = (last: number, now: number) => last + DRIFT_EASING * (now - last);

function withoutWeakDirections(reverb: LateReverb): LateReverb {
  const { energy, direction, stride } = EnvelopeNode;
  const nodes = reverb.nodes.slice();
  let [total, directed] = [0, ZERO];
  for (let at = 0; at < nodes.length; at += stride) {
    total += nodes[at + energy];
    directed = add(directed, scale(readVector(nodes, at + direction), nodes[at + energy]));
    nodes.fill(0, at + direction, at + direction + 3);
  }
  return length(directed) < MIN_DIRECTIONAL_SHARE * total ? { ...reverb, nodes } : reverb;
}

/** Takes `traced` once the reverb has changed, as by a door or a tunnel, or once either end has moved aboard. */
export function steadyReverb(
  kept: SteadyReverb | undefined,
  traced: LateReverb,
  { source, scene }: SourceListenerPair,
): SteadyReverb {
  const { position: listener } = scene.listener;
  const fresh = (): SteadyReverb => ({
    reverb: withoutWeakDirections(traced),
    source,
    listener,
    energyDrift: [0, 0, 0],
    decayDrift: [0, 0, 0],
  });
  if (kept?.reverb.decayScale !== traced.decayScale) return fresh();
  if (distance(kept.source, source) + distance(kept.listener, listener) >= SAME_PLACE_METRES) return fresh();
  const energyDrift = perBand((band) =>
    eased(kept.energyDrift[band], logRatio(traced.energy[band], kept.reverb.energy[band])),
  );
  const decayDrift = perBand((band) =>
    eased(kept.decayDrift[band], logRatio(traced.decaySeconds[band], kept.reverb.decaySeconds[band])),
  );
  const holds = MAX_DRIFT.byBand.every(
    (times, band) =>
      Math.abs(energyDrift[band]) < times * MAX_DRIFT.energy && Math.abs(decayDrift[band]) < times * MAX_DRIFT.decay,
  );
  return holds ? { ...kept, energyDrift, decayDrift } : fresh();
}
