// Turns cues into short responses: equalised for a diffuse field, of minimum phase, each with its delay.
import { mean } from "../signal/series.ts";
import type { BinauralCues } from "./cues.ts";
import { type Direction, nearest, sphereDirections } from "./directions.ts";
import { FFT_SIZE, minimumPhase, type Polar, perBin } from "./spectra.ts";

export interface EarResponse extends Polar {
  /** After the sound passes the middle of the head. */
  delaySeconds: number;
}

export interface HeadResponse {
  direction: Direction;
  /** Left, right. */
  ears: EarResponse[];
}

/** What the stock player gives each channel straight ahead. */
export const EAR_GAIN = Math.SQRT1_2;
/**
 * The response is flat below the first, where a head is no obstacle and the loudspeaker gave only noise, and as
 * measured above the second. Chosen by hand: higher hides more noise, and more real level difference.
 */
const BASS_HZ = [100, 300];
/** A band 60 dB under the strongest was not measured, and comes out flat. A lower floor would boost noise. */
const FLOOR_AMPLITUDE = 1e-3;

/** Left, right. Round a sphere the far ear is later than the near one is early (Woodworth). */
function delaysSeconds({ direction, lagSeconds }: BinauralCues): number[] {
  const sine = Math.min(Math.max(Math.abs(direction[0]), 1e-6), 1);
  const nearShare = sine / (sine + Math.asin(sine));
  const left = -lagSeconds * (lagSeconds > 0 ? nearShare : 1 - nearShare);
  return [left, left + lagSeconds];
}

export function equalise(sphere: BinauralCues[], rateHz: number): HeadResponse[] {
  // Measured directions crowd some parts of the sphere, so means are taken over an even grid.
  const everywhere = sphereDirections(2000).flatMap((direction) => nearest(sphere, direction).magnitudes);
  const diffuse = perBin((bin) => Math.sqrt(mean(everywhere.map((magnitudes) => magnitudes[bin] ** 2))));
  const floor = FLOOR_AMPLITUDE * Math.max(...diffuse);
  const equalised = (magnitudes: number[]) =>
    perBin((bin) => {
      const share = Math.min(Math.max(((bin * rateHz) / FFT_SIZE - BASS_HZ[0]) / (BASS_HZ[1] - BASS_HZ[0]), 0), 1);
      return EAR_GAIN * (Math.hypot(magnitudes[bin], floor) / Math.hypot(diffuse[bin], floor)) ** share;
    });
  return sphere.map((cues) => ({
    direction: cues.direction,
    ears: delaysSeconds(cues).map((delaySeconds, ear) => ({
      ...minimumPhase(equalised(cues.magnitudes[ear])),
      delaySeconds,
    })),
  }));
}
