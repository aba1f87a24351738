// Magnitude and phase spectra of HRIRs, and the transforms to and from them.
import { invertInto, spectrumOf } from "../signal/fft.ts";

/** Bins of 47 Hz at 48 kHz, and many times an HRIR's length, so that the cepstrum does not alias. */
export const FFT_SIZE = 1024;
export const BIN_COUNT = FFT_SIZE / 2 + 1;

/** The bins from 0 to Nyquist. */
export interface Polar {
  magnitudes: number[];
  radians: number[];
}

export function perBin<T>(valueAt: (bin: number) => T): T[] {
  return Array.from({ length: BIN_COUNT }, (_, bin) => valueAt(bin));
}

/** A `size` above FFT_SIZE gives the lowest bins only, which lowers the rate. */
export function polarOf(samples: ArrayLike<number>, size: number): Polar {
  const { bins } = spectrumOf(samples, size);
  return {
    magnitudes: perBin((bin) => Math.hypot(bins[2 * bin], bins[2 * bin + 1])),
    radians: perBin((bin) => Math.atan2(bins[2 * bin + 1], bins[2 * bin])),
  };
}

/** Circular: what comes before time 0 lies at the end. */
export function samplesOf({ magnitudes, radians }: Polar): number[] {
  const bins = new Float64Array(2 * BIN_COUNT);
  magnitudes.forEach((magnitude, bin) => {
    bins[2 * bin] = magnitude * Math.cos(radians[bin]);
    bins[2 * bin + 1] = magnitude * Math.sin(radians[bin]);
  });
  return [...invertInto(new Float64Array(FFT_SIZE), { size: FFT_SIZE, bins })];
}

/** The phase of the most compact causal filter with these magnitudes, by folding the cepstrum. */
export function minimumPhase(magnitudes: number[]): Polar {
  const floor = 1e-4 * Math.max(...magnitudes);
  const cepstrum = samplesOf({
    magnitudes: magnitudes.map((magnitude) => Math.log(Math.max(magnitude, floor))),
    radians: perBin(() => 0),
  });
  const causal = cepstrum.slice(0, FFT_SIZE / 2).map((value, i) => (i === 0 ? value : 2 * value));
  const folded = spectrumOf(causal, FFT_SIZE).bins;
  return { magnitudes, radians: perBin((bin) => folded[2 * bin + 1]) };
}

/** `frames` samples from `first`, which may be negative, with raised-cosine ends of the given lengths. */
export function cut(samples: number[], first: number, frames: number, [rise, fall]: [number, number]): number[] {
  const edge = (distance: number, length: number) =>
    Math.sin((Math.PI / 2) * Math.min(distance / (length + 1), 1)) ** 2;
  return Array.from(
    { length: frames },
    (_, i) => samples[(first + i + FFT_SIZE) % FFT_SIZE] * edge(i + 1, rise) * edge(frames - i, fall),
  );
}
