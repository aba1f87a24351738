// What the renderer's tests read from its output.
import { bandEnergies, ENGINE_BANDS, impulseShare } from "../../analysis/metrics/bands.ts";
import { type Audio, frameEnergy } from "../../analysis/signal/audio.ts";
import { filterSpectrum, risingEdge, spectrumOf } from "../../analysis/signal/fft.ts";
import { energyToDb, indexOfMax, sum } from "../../analysis/signal/series.ts";

export function amplitudeToDb(amplitude: number): number {
  return 2 * energyToDb(Math.abs(amplitude));
}

export function between({ rateHz, channels }: Audio, fromSeconds: number, toSeconds: number): Audio {
  const [from, to] = [fromSeconds, toSeconds].map((seconds) => Math.round(seconds * rateHz));
  return { rateHz, channels: channels.map((channel) => channel.subarray(from, to)) };
}

export function energyDb(...channels: Float32Array[]): number {
  return energyToDb(sum(frameEnergy(channels)));
}

/** Low, mid, high; 0 dB for a unit impulse. */
export function bandLevelsDb(response: Audio): number[] {
  return bandEnergies(response, ENGINE_BANDS).map((energy, band) =>
    energyToDb(sum(energy) / impulseShare(ENGINE_BANDS[band], response.rateHz)),
  );
}

/** The left channel's Fourier transform at one frequency. */
export function transformAt({ rateHz, channels: [samples] }: Audio, hz: number): { size: number; radians: number } {
  let [real, imaginary] = [0, 0];
  samples.forEach((sample, i) => {
    real += sample * Math.cos((2 * Math.PI * hz * i) / rateHz);
    imaginary -= sample * Math.sin((2 * Math.PI * hz * i) / rateHz);
  });
  return { size: Math.hypot(real, imaginary), radians: Math.atan2(imaginary, real) };
}

/** How much louder the right ear is at one frequency. */
export function shadowDb({ rateHz, channels }: Audio, hz: number): number {
  const [left, right] = channels.map((ear) => transformAt({ rateHz, channels: [ear] }, hz).size);
  return amplitudeToDb(right / left);
}

/** How much later the left ear is, by the peak of the two's correlation. */
export function lagSeconds({ rateHz, channels: [left, right] }: Audio): number {
  const reach = Math.ceil(0.0012 * rateHz);
  const matches = Array.from({ length: 2 * reach + 1 }, (_, lag) =>
    right.reduce((total, sample, i) => total + sample * (left[i + lag - reach] ?? 0), 0),
  );
  return (indexOfMax(matches) - reach) / rateHz;
}

/** The left channel's pitch over every `cycles` cycles, from its rising zero crossings. */
export function pitchTrack({ rateHz, channels: [samples] }: Audio, cycles = 5): { seconds: number; hz: number }[] {
  const crossings: number[] = [];
  for (let i = 1; i < samples.length; i++) {
    if (samples[i - 1] < 0 && samples[i] >= 0)
      crossings.push((i - samples[i] / (samples[i] - samples[i - 1])) / rateHz);
  }
  return Array.from({ length: Math.floor((crossings.length - 1) / cycles) }, (_, i) => {
    const [from, to] = [crossings[i * cycles], crossings[(i + 1) * cycles]];
    return { seconds: (from + to) / 2, hz: cycles / (to - from) };
  });
}

export function cents(hz: number, referenceHz: number): number {
  return 1200 * Math.log2(hz / referenceHz);
}

/**
 * The peak of all that lies over 200 Hz from a tone, against the tone as a tap of gain 1 gives it to a channel.
 * The first and last 0.2 s are faded, and so not judged.
 */
export function artefactsDb({ rateHz, channels }: Audio, toneHz: number, guardHz = 200): number {
  const fadeFrames = 0.2 * rateHz;
  let peak = 0;
  for (const channel of channels) {
    const faded = channel.map((sample, i) => sample * risingEdge(Math.min(i, channel.length - 1 - i), 0, fadeFrames));
    const outside = (hz: number) => risingEdge(Math.abs(hz - toneHz), guardHz - 50, guardHz + 50);
    for (const sample of filterSpectrum(spectrumOf(faded, 0), rateHz, outside)) peak = Math.max(peak, Math.abs(sample));
  }
  return amplitudeToDb(peak / Math.SQRT1_2);
}
