// An impulse response from an echogram: an impulse for each path of the direct sound, and shaped noise for the rest.
import { OCTAVE_CENTRES_HZ } from "../../ts/shared/constants.ts";
import { Bands } from "../../ts/shared/layouts.ts";
import type { Audio } from "../signal/audio.ts";
import { mixFiltered, risingEdge } from "../signal/fft.ts";
import { seededRandom } from "../signal/random.ts";
import { BIN_SECONDS } from "./echogram.ts";
import type { Echogram } from "./reference.ts";

/** As wide as the analysis bands' edges. Wider crossovers mix the bands' decays, and narrower ones ring for longer. */
const CROSSOVER_HALF_WIDTH_HZ = 20;
/** Room for the crossovers to ring out. */
const RING_SECONDS = 0.1;

/** The bands sum to 1 at every frequency, so each carries its own share of a unit impulse. */
function bandGain(edgesHz: number[], band: number, hz: number): number {
  const above = (edgeHz: number) => {
    const halfHz = Math.min(CROSSOVER_HALF_WIDTH_HZ, edgeHz / 10);
    return risingEdge(hz, edgeHz - halfHz, edgeHz + halfHz);
  };
  return (band > 0 ? above(edgesHz[band - 1]) : 1) - (band < edgesHz.length ? above(edgesHz[band]) : 0);
}

/** Mono, starting at the emission. The direct sound of a source 1 m away has amplitude 1. */
export function impulseResponse(echogram: Echogram, rateHz: number, seed = 0, bandsHz?: readonly number[]): Audio {
  const edgesHz = bandsHz?.slice(1).map((hz, i) => Math.sqrt(hz * bandsHz[i])) ?? [Bands.lowMidHz, Bands.midHighHz];
  const { reflected, directSeconds, arrivals } = echogram;
  const frameAt = (seconds: number) => Math.round(seconds * rateHz);
  const lastSeconds = Math.max(
    ...arrivals.map(({ seconds }) => seconds),
    ...reflected.map((bins) => bins.length * BIN_SECONDS),
  );
  const length = frameAt(lastSeconds + RING_SECONDS);
  const directFrame = frameAt(directSeconds);
  const random = seededRandom(seed);
  const signs = new Int8Array(length);
  for (let i = 0; i < length; i++) signs[i] = random() < 0.5 ? -1 : 1;
  const whites = reflected.map((bins, band) => {
    const white = new Float32Array(length);
    for (let bin = 0; bin < bins.length; bin++) {
      const from = Math.max(directFrame + 1, frameAt(bin * BIN_SECONDS));
      const to = Math.max(from + 1, frameAt((bin + 1) * BIN_SECONDS));
      for (let i = from; i < to; i++) white[i] = signs[i] * Math.sqrt(white[i] * white[i] + bins[bin] / (to - from));
    }
    for (const { seconds, amplitude } of arrivals) white[frameAt(seconds)] += amplitude[band];
    return white;
  });
  const gainAt = (band: number, cyclesPerFrame: number) => bandGain(edgesHz, band, cyclesPerFrame * rateHz);
  return { rateHz, channels: [mixFiltered(whites, gainAt, frameAt(RING_SECONDS))] };
}

/** The same from its octaves, where it has them. */
export function finestResponse(echogram: Echogram, rateHz: number): Audio {
  const { octaves } = echogram;
  return octaves ? impulseResponse(octaves, rateHz, 0, OCTAVE_CENTRES_HZ) : impulseResponse(echogram, rateHz);
}
