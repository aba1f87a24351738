// One pair's energy over time, the same way from a capture and from a reference that was traced in octaves.
import type { CapturedPair } from "../../capture/capture.ts";
import { type Band, bandEnergies, ENGINE_BANDS, filterGain, MID, OCTAVE_BANDS } from "../../metrics/bands.ts";
import { firstArrivalStep } from "../../metrics/windows.ts";
import { jointEnergy } from "../../reference/diffraction/interference.ts";
import { BIN_SECONDS, withArrivals } from "../../reference/echogram.ts";
import type { Echogram } from "../../reference/reference.ts";
import type { MirrorPath } from "../../reference/specular/mirror-paths.ts";
import { type Audio, frameEnergy, subtractAudio } from "../../signal/audio.ts";
import { filteredEnergies, risingEdge } from "../../signal/fft.ts";
import { addRows, indexOfMax, sum } from "../../signal/series.ts";

/** All rows are in bins of `BIN_SECONDS` from the first arrival on, as shares of the direct sound in free field. */
export interface PairEnvelope {
  /** Low, mid, high: all but the direct sound, or all of a hidden source's. */
  reflected: Float64Array[];
  /** The same with the direct sound added, as an energy. */
  whole: Float64Array[];
  /** The whole response in each of `OCTAVE_BANDS`. */
  octaves: Float64Array[];
}

/**
 * The usual skirts ring for 50 ms, which would carry a strong reflection into the next window. These have rung out by the
 * first window, and still lie inside the band. They are half as wide as the low band.
 */
const SKIRT_HZ = 95;
/** How far such a filter spreads a reflection to either side. */
const SPREAD_BINS = 20;
/** Any rate that holds the high band will do. */
const SPREAD_RATE_HZ = 16000;

const gainOf = ({ lowHz, highHz }: Band, hz: number) =>
  risingEdge(hz, lowHz, lowHz + SKIRT_HZ) * (1 - risingEdge(hz, highHz - SKIRT_HZ, highHz));

function wideEnergies(samples: Float32Array, rateHz: number): Float64Array[] {
  const gains = ENGINE_BANDS.map((band) => (cyclesPerFrame: number) => gainOf(band, cyclesPerFrame * rateHz));
  const spreadFrames = Math.round(SPREAD_BINS * BIN_SECONDS * rateHz);
  return filteredEnergies([samples], samples.length + 2 * spreadFrames, gains).map((energy) => {
    // The filter is circular, so what it spreads to before the first frame lies at the end.
    energy[0] += sum(energy, energy.length - spreadFrames);
    return energy.subarray(0, samples.length);
  });
}

/** What comes before `zeroFrame` joins the first bin. */
function binned(energy: Float64Array, zeroFrame: number, rateHz: number): Float64Array {
  const binOf = (frame: number) => Math.max(0, Math.floor((frame - zeroFrame) / rateHz / BIN_SECONDS));
  const bins = new Float64Array(binOf(energy.length) + 1);
  for (let frame = 0; frame < energy.length; frame++) bins[binOf(frame)] += energy[frame];
  return bins;
}

/** Per band: where the filter puts the energy of an impulse in the middle of bin `SPREAD_BINS`. */
function filterSpreads(): Float64Array[] {
  const binFrames = BIN_SECONDS * SPREAD_RATE_HZ;
  const impulse = new Float32Array((2 * SPREAD_BINS + 1) * binFrames);
  impulse[(SPREAD_BINS + 0.5) * binFrames] = 1;
  return wideEnergies(impulse, SPREAD_RATE_HZ).map((energy) =>
    scaled(binned(energy, 0, SPREAD_RATE_HZ), 1 / sum(energy)),
  );
}

const scaled = (bins: Float64Array, gain: number) => bins.map((energy) => energy * gain);

/** From `firstBin` on, which also takes what comes before it. */
function spreadFrom(bins: Float64Array, firstBin: number, spread: ArrayLike<number>): Float64Array {
  const reach = (spread.length - 1) >> 1;
  const result = new Float64Array(Math.max(1, bins.length - firstBin + reach + 1));
  for (let bin = 0; bin < bins.length; bin++)
    for (let i = 0; i < spread.length; i++) result[Math.max(0, bin - firstBin + i - reach)] += bins[bin] * spread[i];
  return result;
}

/**
 * What interference adds to a band's energy, or takes from it, in bins since the emission. In the bass, a wall's reflection
 * and the same by way of the ground are together 3 dB more than the sum of their energies.
 */
function interferenceOf(paths: MirrorPath[], band: number): Float64Array {
  const { lowHz, highHz } = ENGINE_BANDS[band];
  const range = { lowHz: lowHz + SKIRT_HZ / 2, highHz: highHz - SKIRT_HZ / 2 };
  const pulses = paths.map(({ seconds, amplitude }) => ({ seconds, amplitude: amplitude[band] }));
  const binOf = (seconds: number) => Math.floor(seconds / BIN_SECONDS);
  const bins = new Float64Array(1 + Math.max(0, ...paths.map(({ seconds }) => binOf(seconds))));
  for (const [i, a] of pulses.entries()) {
    for (const b of pulses
      .slice(0, i)
      .filter(({ seconds }) => Math.abs(seconds - a.seconds) < SPREAD_BINS * BIN_SECONDS))
      bins[binOf((a.seconds + b.seconds) / 2)] += jointEnergy([a, b], range) - a.amplitude ** 2 - b.amplitude ** 2;
  }
  return bins;
}

/** What a bin lacks is taken from the next ones. */
function withoutNegatives(bins: Float64Array): Float64Array {
  let owed = 0;
  return bins.map((energy) => {
    const left = energy + owed;
    owed = Math.min(left, 0);
    return left - owed;
  });
}

/** Since the emission. Both sides' windows count from the reference's. */
function firstArrivalBin({ directIsClear, directSeconds, reflected, arrivals }: Echogram): number {
  if (directIsClear) return Math.floor(directSeconds / BIN_SECONDS);
  return firstArrivalStep(withArrivals(reflected[MID], arrivals, MID));
}

/** `undefined` unless it was traced in octaves. */
export function envelopeOfEchogram(echogram: Echogram): PairEnvelope | undefined {
  const { octaves, arrivals, directIsClear, freeFieldEnergy, changedEnergy, mirrorPaths = [] } = echogram;
  if (!octaves) return undefined;
  const firstBin = firstArrivalBin(echogram);
  const indirect = arrivals.slice(Number(directIsClear));
  const spreads = filterSpreads();
  const reflected = ENGINE_BANDS.map((band, i) => {
    const bins = withArrivals(
      octaves.spectrum.through((hz) => gainOf(band, hz)),
      indirect,
      i,
    );
    const spread = spreadFrom(addRows([bins, interferenceOf(mirrorPaths, i)]), firstBin, spreads[i]);
    return scaled(withoutNegatives(spread), 1 / freeFieldEnergy[i]);
  });
  const whole = reflected.map((bins, i) => {
    if (!directIsClear) return bins;
    // What the subtraction of the free field leaves, besides the diffracted paths' own energy, comes at once.
    const changed = changedEnergy[i] - sum(indirect.map(({ energy }) => energy[i]));
    const direct = Float64Array.of(Math.max(0, 1 + changed / freeFieldEnergy[i]));
    return addRows([bins, spreadFrom(direct, 0, spreads[i])]);
  });
  return {
    reflected,
    whole,
    octaves: OCTAVE_BANDS.map((band, i) => {
      const bins = withArrivals(
        octaves.spectrum.through((hz) => filterGain(band, hz)),
        octaves.arrivals,
        i,
      );
      return scaled(spreadFrom(bins, firstBin, [1]), 1 / octaves.freeFieldEnergy[i]);
    }),
  };
}

/** The frame of a capture at which the reference's first arrival is due. */
export function firstArrivalFrame({ freeField }: CapturedPair, echogram: Echogram): number {
  const afterDirectSeconds = firstArrivalBin(echogram) * BIN_SECONDS - echogram.directSeconds;
  return indexOfMax(frameEnergy(freeField.channels)) + Math.round(afterDirectSeconds * freeField.rateHz);
}

const firstChannel = ({ rateHz, channels }: Audio): Audio => ({ rateHz, channels: channels.slice(0, 1) });

/** Of a capture in omni mode, whose channels are the same. */
export function envelopeOfCapture(captured: CapturedPair, echogram: Echogram): PairEnvelope {
  const [response, freeField] = [captured.response, captured.freeField].map(firstChannel);
  const { rateHz } = response;
  const zeroFrame = firstArrivalFrame(captured, echogram);
  const sharesOf = (energies: Float64Array[], direct: Float64Array[]) =>
    energies.map((energy, band) => scaled(binned(energy, zeroFrame, rateHz), 1 / sum(direct[band])));
  const direct = wideEnergies(freeField.channels[0], rateHz);
  const [rest] = (echogram.directIsClear ? subtractAudio(response, freeField) : response).channels;
  const reflected = sharesOf(wideEnergies(rest, rateHz), direct);
  return {
    reflected,
    whole: echogram.directIsClear
      ? sharesOf(direct, direct).map((bins, i) => addRows([bins, reflected[i]]))
      : reflected,
    octaves: sharesOf(bandEnergies(response, OCTAVE_BANDS), bandEnergies(freeField, OCTAVE_BANDS)),
  };
}
