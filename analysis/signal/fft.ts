// Spectra, zero-phase filters and convolution, on fft.js.
import FFT from "fft.js";
import type { Audio } from "./audio.ts";

/** The frequencies 0 to Nyquist of a real signal of `size` samples, as real and imaginary parts in turn. */
export interface Spectrum {
  size: number;
  bins: Float64Array;
}

const transforms = new Map<number, FFT>();

function transformOf(size: number): FFT {
  const transform = transforms.get(size) ?? new FFT(size);
  transforms.set(size, transform);
  return transform;
}

function sizeFor(minimumSize: number): number {
  return 1 << Math.ceil(Math.log2(Math.max(minimumSize, 4)));
}

/** Pads with silence to at least `minimumSize` samples. */
export function spectrumOf(samples: ArrayLike<number>, minimumSize: number): Spectrum {
  const size = sizeFor(Math.max(minimumSize, samples.length));
  const padded = new Float64Array(size);
  padded.set(samples);
  const bins = new Float64Array(2 * size);
  transformOf(size).realTransform(bins, padded);
  return { size, bins: bins.subarray(0, size + 2) };
}

/** The inverse of `spectrumOf`. It fills `samples`, whose type sets the precision. */
export function invertInto<Samples extends Float32Array | Float64Array>(
  samples: Samples,
  { size, bins }: Spectrum,
): Samples {
  const whole = new Float64Array(2 * size);
  whole.set(bins);
  const transform = transformOf(size);
  transform.completeSpectrum(whole);
  const complex = new Float64Array(2 * size);
  transform.inverseTransform(complex, whole);
  for (let i = 0; i < size; i++) samples[i] = complex[2 * i];
  return samples;
}

function samplesOf(spectrum: Spectrum): Float32Array {
  return invertInto(new Float32Array(spectrum.size), spectrum);
}

/** Zero-phase filtering. The result is circular: what rings before sample 0 lies at its end. */
export function filterSpectrum(spectrum: Spectrum, rateHz: number, gainAt: (hz: number) => number): Float32Array {
  const bins = new Float64Array(spectrum.bins.length);
  for (let k = 0; 2 * k < bins.length; k++) {
    const gain = gainAt((k * rateHz) / spectrum.size);
    bins[2 * k] = spectrum.bins[2 * k] * gain;
    bins[2 * k + 1] = spectrum.bins[2 * k + 1] * gain;
  }
  return samplesOf({ size: spectrum.size, bins });
}

/** The same for every channel, which keeps its length. */
export function filterAudio({ rateHz, channels }: Audio, gainAt: (hz: number) => number): Audio {
  const filter = (channel: Float32Array) =>
    filterSpectrum(spectrumOf(channel, 0), rateHz, gainAt).subarray(0, channel.length);
  return { rateHz, channels: channels.map(filter) };
}

/** The sum of signals of one length, each through its zero-phase filter. Short blocks stay in the processor's cache. */
export function mixFiltered(
  signals: Float32Array[],
  gainAt: (signal: number, cyclesPerFrame: number) => number,
  ringFrames: number,
): Float32Array {
  const size = sizeFor(6 * ringFrames);
  const gains = signals.map((_, signal) =>
    Float64Array.from({ length: size / 2 + 1 }, (_, k) => gainAt(signal, k / size)),
  );
  const mix = new Float32Array(signals[0].length);
  const blockFrames = size - 2 * ringFrames;
  for (let from = 0; from < mix.length; from += blockFrames) {
    const total = new Float64Array(size + 2);
    for (const [index, signal] of signals.entries()) {
      const { bins } = spectrumOf(signal.subarray(from, from + blockFrames), size);
      for (let k = 0; k < total.length; k++) total[k] += bins[k] * gains[index][k >> 1];
    }
    const block = samplesOf({ size, bins: total });
    const end = Math.min(size - ringFrames, mix.length - from);
    for (let i = Math.max(-ringFrames, -from); i < end; i++) mix[from + i] += block[i & (size - 1)];
  }
  return mix;
}

/**
 * For each zero-phase filter, the energy per frame summed over one or two channels; circular, as above. The channels
 * are packed as the real and the imaginary part of one transform.
 */
export function filteredEnergies(
  [first, second]: readonly Float32Array[],
  minimumSize: number,
  gains: ((cyclesPerFrame: number) => number)[],
): Float64Array[] {
  const size = sizeFor(minimumSize);
  const transform = transformOf(size);
  const [signal, spectrum, filtered] = [0, 1, 2].map(() => new Float64Array(2 * size));
  for (let i = 0; i < first.length; i++) {
    signal[2 * i] = first[i];
    if (second) signal[2 * i + 1] = second[i];
  }
  transform.transform(spectrum, signal);
  return gains.map((gainAt) => {
    for (let k = 0; k < size; k++) {
      const gain = gainAt(Math.min(k, size - k) / size);
      filtered[2 * k] = spectrum[2 * k] * gain;
      filtered[2 * k + 1] = spectrum[2 * k + 1] * gain;
    }
    transform.inverseTransform(signal, filtered);
    const energy = new Float64Array(size);
    for (let i = 0; i < size; i++) energy[i] = signal[2 * i] * signal[2 * i] + signal[2 * i + 1] * signal[2 * i + 1];
    return energy;
  });
}

/** A raised cosine that rises from 0 at `fromHz` to 1 at `toHz`. */
export function risingEdge(hz: number, fromHz: number, toHz: number): number {
  if (hz <= fromHz) return 0;
  return hz >= toHz ? 1 : 0.5 - 0.5 * Math.cos((Math.PI * (hz - fromHz)) / (toHz - fromHz));
}

function convolveSamples(first: Float32Array, second: Float32Array): Float32Array {
  const length = first.length + second.length - 1;
  const product = spectrumOf(first, length);
  const [a, b] = [product.bins, spectrumOf(second, length).bins];
  for (let i = 0; i < a.length; i += 2) {
    const real = a[i] * b[i] - a[i + 1] * b[i + 1];
    a[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
    a[i] = real;
  }
  return samplesOf(product).slice(0, length);
}

/** Both must have one rate. The one with fewer channels repeats them. */
export function convolve(dry: Audio, response: Audio): Audio {
  const channels = Array.from({ length: Math.max(dry.channels.length, response.channels.length) }, (_, i) =>
    convolveSamples(dry.channels[i % dry.channels.length], response.channels[i % response.channels.length]),
  );
  return { rateHz: response.rateHz, channels };
}
